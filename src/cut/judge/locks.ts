// Finds the sections that trim never moves, whatever their score, their use or the target.
import { listBlocksIn, overlaps, textIn } from '../../markdown/blocks.js';
import { isRulesTitle, statesOrder, statesRule } from '../../markdown/rule-words.js';
import { findTitleSection } from '../../markdown/sections.js';
import { isInstructionsFile } from '../../memory/kinds.js';
import { listLiveImports } from '../edit/imports.js';
import type { OpenFile } from '../edit/source.js';
import { clipPart } from '../select.js';
import type { Judged, Lock } from './judged.js';
import { type Job, listJobs, listsDocuments } from './mentions.js';
import { measureShape } from './shape.js';
import { isProcedure } from './titles.js';

/** An overview among the first few sections is the project's own. A later one is about some part of it. */
const OPENING_SECTIONS = 4;
const OPENING_BYTES = 1000;
/** A list of other documents up to this long is how Claude finds them. */
const INDEX_CHARACTERS = 1500;
const OWN_POINTER =
  /^\s*.*(?:`: (?:read|grep) it |, use the `[\w-]+` skill |`(?:docs\/agents|\.claude\/docs|agent-docs)\/)/;

function findLock(
  { outline, source, managed }: OpenFile,
  judged: Judged,
  place: number,
  home: string,
): Lock | undefined {
  const { section, topic, isTask } = judged;
  const text = textIn(outline.lines, { start: section.bodyStart, end: section.ownEnd });
  const end = Math.min(section.ownEnd, clipPart(outline, managed, section)?.end ?? section.ownEnd);
  if (section === findTitleSection(outline.sections)) return 'title';
  // Whatever a file opens with says what the project is, unless its title says otherwise.
  if (
    topic === 'identity'
      ? place < OPENING_SECTIONS
      : topic === undefined &&
        place <= 1 &&
        !source.isIndex &&
        measureShape(outline, section).bytes < OPENING_BYTES &&
        isInstructionsFile(source.path)
  )
    return 'identity';
  if (managed.some((range) => overlaps(range, { start: section.start, end }))) return 'generated';
  // Rules inside a procedure are its own, and go with it.
  const isOwnedByTask = isTask && !isProcedure(topic);
  const isUndecided = topic === undefined || topic === 'conduct';
  if (!isOwnedByTask && isRulesTitle(section.title, isUndecided ? statesRule : statesOrder)) return 'rules';
  // What follows a dividing line, such as a file's closing reminders, stands under this heading by accident.
  const blocks = listBlocksIn(outline.blocks, { start: section.bodyStart, end });
  if (blocks.slice(1, -1).some(({ type }) => type === 'hr')) return 'rules';
  if ((text.match(/\]\(#/g)?.length ?? 0) * 2 > text.trim().split('\n').length) return 'contents';
  if (text.length <= INDEX_CHARACTERS && !source.isIndex && listsDocuments(text)) return 'contents';
  if (OWN_POINTER.test(text)) return 'pointer';
  return listLiveImports(text, source.path, home).length > 0 ? 'import' : undefined;
}

/** The sections that say how to build, test and lint: those titled so, and else the first that names each job. */
function listEverydaySections(all: readonly Judged[], locks: ReadonlyMap<Judged, Lock>): Judged[] {
  const found = all.filter(
    (judged) => (judged.isRoutine || locks.get(judged) === 'title') && listJobs(judged.commands).length > 0,
  );
  const covered = new Set<Job>(found.flatMap(({ commands }) => listJobs(commands)));
  for (const judged of all.toSorted((a, b) => Number(isProcedure(a.topic)) - Number(isProcedure(b.topic)))) {
    const jobs = listJobs(judged.commands).filter((job) => !covered.has(job));
    if (jobs.length === 0 || (isProcedure(judged.topic) && !jobs.includes('test'))) continue;
    found.push(judged);
    for (const job of jobs) covered.add(job);
  }
  return found;
}

/** `all` is in file order. */
export function findLocks(file: OpenFile, all: readonly Judged[], home: string): Map<Judged, Lock> {
  const locks = new Map<Judged, Lock>();
  for (const [place, judged] of all.entries()) {
    const lock = locks.get(judged) ?? findLock(file, judged, place, home);
    if (lock) locks.set(judged, lock);
    if (lock === 'rules') for (const child of judged.children) locks.set(child, lock);
  }
  for (const judged of listEverydaySections(all, locks)) locks.set(judged, locks.get(judged) ?? 'commands');
  return locks;
}
