// Turns a plan's moves into the changes that they make. It reads the disk and changes nothing.

import { textIn } from '../markdown/blocks.js';
import { findTitleSection } from '../markdown/sections.js';
import type { MemoryFile } from '../memory/tree.js';
import { launchFiles } from '../memory/tree.js';
import { MemtollError } from '../system/errors.js';
import { resolveLinks } from '../system/files.js';
import { groupBy, sum } from '../system/statistics.js';
import { tokensIn } from '../tokens/size.js';
import type { Cut, Move } from './cut.js';
import { inMove } from './cut.js';
import { cutFile } from './edit/cut-file.js';
import { createFreePaths } from './edit/destination.js';
import type { OpenFile } from './edit/source.js';
import { listUnloaded } from './edit/unloaded.js';
import type { EditableProject } from './editable-project.js';
import { digestFile, findReasonToSpare, resolveSpelling, spellPath } from './editable-project.js';
import { keepPrivate } from './keep-private.js';
import { addExcludes, findExclusion } from './plan/exclude.js';
import type { Plan, PlanMove, TextMove } from './plan/schema.js';
import { isTextMove, PLAN_FORMAT } from './plan/schema.js';
import type { Part } from './select.js';
import { findLines, findSection } from './select.js';

const LISTED_FILES = 10;

function openNamedFile(project: EditableProject, spelling: string): OpenFile {
  const path = resolveSpelling(project, spelling);
  const source = project.sources.get(path) ?? project.sources.get(resolveLinks(path));
  if (!source) {
    const known = launchFiles(project.tree).slice(0, LISTED_FILES);
    throw new MemtollError(
      `${spelling} is not a memory file of this project. These load at launch: ${known.map((file) => spellPath(project, file.path)).join(', ') || 'none'}.`,
    );
  }
  const reason = findReasonToSpare(project, source);
  if (reason) throw new MemtollError(`${spelling} ${reason}, so a plan may not change it. Leave this move out.`);
  return project.open(source.path);
}

export function findParts(project: EditableProject, { to, file, sections = [], lines }: TextMove): Part[] {
  const { outline, source } = openNamedFile(project, file);
  const parts = [
    ...sections.map((selector) => findSection(outline, selector, file)),
    ...(lines ? [findLines(outline, { start: lines[0] - 1, end: lines[1] }, file, to !== 'delete')] : []),
  ];
  if (parts.length === 0) throw new MemtollError('Say what to move, with "sections" or "lines".');
  const title = findTitleSection(outline.sections);
  const takesAll =
    title &&
    parts.includes(title) &&
    textIn(outline.lines, { start: title.end, end: outline.lines.length }).trim() === '';
  if (takesAll && source.path !== project.reach.namedFile)
    throw new MemtollError(
      `"${title.title}" is the title of ${file}, and would take the whole file along. Name sections under it.`,
    );
  return parts;
}

function startMove(project: EditableProject, planned: PlanMove, index: number): Move {
  if (planned.to === 'exclude') {
    const path = resolveSpelling(project, planned.file);
    const exclusion = findExclusion(project, path);
    if (exclusion) return { planned, index, path, parts: [], exclusion, savedTokens: 0 };
    throw new MemtollError(
      `${planned.file} holds no memory file of the project that can be excluded alone. "memtoll scan" lists them.`,
    );
  }
  const { path, scope } = openNamedFile(project, planned.file).source;
  const parts = isTextMove(planned) ? findParts(project, planned) : [];
  return { planned, index, path, parts, savedTokens: 0, isEverywhere: scope === 'user' };
}

/** Each file that stops loading is credited to the move that names it, or that names what imports it. */
function creditUnloaded(project: EditableProject, moves: readonly Move[], unloaded: readonly MemoryFile[]): void {
  const listNamed = ({ planned, exclusion }: Move): string[] =>
    exclusion?.files ?? (planned.to === 'pointer' ? [resolveSpelling(project, planned.import)] : []);
  const causes = new Map(moves.flatMap((move) => listNamed(move).map((path) => [path, move] as const)));
  for (const file of unloaded) {
    let [path, importer]: (string | undefined)[] = [file.path, file.importedBy?.path];
    while (path !== undefined && !causes.has(path)) path = project.filesByPath.get(path)?.importedBy?.path;
    const move = causes.get(path ?? '') ?? moves.find((each) => each.path === importer);
    if (move) move.savedTokens += tokensIn(file.size, project.model);
  }
}

export function buildCut(project: EditableProject, plannedMoves: readonly PlanMove[]): Cut {
  const { where, tree, model } = project;
  const moves = plannedMoves.map((planned, index) => inMove({ index }, () => startMove(project, planned, index)));
  const paths = createFreePaths();
  const edits = moves.filter(({ exclusion }) => !exclusion);
  const files = [...groupBy(edits, ({ path }) => path)].map(([path, own]) =>
    cutFile(project, paths, project.open(path), own),
  );
  const exclusions = moves.flatMap(({ exclusion }) => exclusion ?? []);
  const unloaded = listUnloaded(tree, files, new Set(exclusions.flatMap((each) => each.files)), where.home);

  // A file that stops loading counts whole, and once.
  const gone = new Set(unloaded.map(({ path }) => path));
  const stillLoads = (path: string): boolean => project.sources.get(path)?.loads === 'launch' && !gone.has(path);
  for (const move of edits) if (!stillLoads(move.path)) move.savedTokens = 0;
  creditUnloaded(project, moves, unloaded);
  const savedInFiles = files.map(
    ({ file, savedTokens, listingTokens }) => (stillLoads(file.source.path) ? savedTokens : 0) - listingTokens,
  );
  return {
    moves,
    files,
    // A folder's .gitignore comes before the text that it hides.
    changes: [
      ...keepPrivate(project, moves),
      ...files.flatMap(({ file, after, created }) => [
        { path: file.source.path, before: file.bytes, after },
        ...created,
      ]),
      ...addExcludes(project, exclusions),
    ],
    savedTokens: sum([...savedInFiles, ...unloaded.map(({ size }) => tokensIn(size, model))]),
  };
}

export function writeDownPlan(project: EditableProject, { files, moves }: Cut): Plan {
  const digests = files.map(({ file }) => [spellPath(project, file.source.path), digestFile(file)]);
  return { format: PLAN_FORMAT, files: Object.fromEntries(digests), moves: moves.map(({ planned }) => planned) };
}

/** A plan holds only for the text that it was made for. */
export function requireUnchanged(project: EditableProject, plan: Plan): void {
  const digests = new Map(
    Object.entries(plan.files).map(([spelling, digest]) => [resolveSpelling(project, spelling), digest]),
  );
  for (const [index, move] of plan.moves.entries()) {
    if (move.to === 'exclude') continue;
    const file = inMove({ index }, () => openNamedFile(project, move.file));
    const digest = digests.get(resolveSpelling(project, move.file));
    if (digest === undefined)
      throw new MemtollError(`The plan's "files" has no digest for ${move.file}. Copy it from "memtoll trim --brief".`);
    if (digest !== digestFile(file))
      throw new MemtollError(`${move.file} changed since the plan was made. Nothing was written; make the plan again.`);
  }
}
