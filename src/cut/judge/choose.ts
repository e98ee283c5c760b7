// Picks the sections that move at a given boldness, and joins neighbours that can share a pointer.
import { type LineRange, textIn } from '../../markdown/blocks.js';

import { sum } from '../../system/statistics.js';
import { findKeptLines, type Keep } from '../edit/keep.js';
import type { OpenFile } from '../edit/source.js';
import { shortenTitle } from '../pointer.js';
import { clipPart } from '../select.js';
import { listDescendants, SAFE_SCORE } from './judge.js';
import type { Judged } from './judged.js';
import { isProcedure } from './titles.js';
import { combineUse, countUsed, type JudgedFile, type SectionUse } from './usage.js';

/** Text needed in one session of four, or more, is cheaper loaded than fetched. */
const USE_TO_STAY = 1 / 4;
/** Obeying guidance leaves no trace, so history cannot show that text below this score is idle. */
const GUIDANCE_SCORE = -0.5;
/** A section stays whole when the copies of its rules would be more than this share of it. */
const MAX_KEPT_SHARE = 0.35;
/** An introduction or a short note this small goes along with the sections around it. */
const SMALL_BYTES = 300;
const SMALL_TOLERANCE = 0.75;
const MAX_HEADING_CHARACTERS = 80;
/** A section this long is worth a file and a pointer of its own. */
const STANDS_ALONE_BYTES = 1200;

/** One or more neighbouring sections, with all that lies under them. */
export interface Choice {
  sections: Judged[];
  range: LineRange;
  /** That of the boldest section in it. */
  score: number;
  keep: Keep;
  hasCopies: boolean;
  bytes: number;
}

type Uses = ReadonlyMap<Judged, SectionUse>;

export function isOftenUsed(uses: Uses, sections: readonly Judged[]): boolean {
  const sessions = combineUse(uses, sections.flatMap(listDescendants));
  return sessions !== undefined && countUsed(sessions) >= sessions.size * USE_TO_STAY;
}

/** History overrules shape: idle text is safe to move, whatever it looks like. */
function scoreWithHistory(judged: Judged, uses: Uses): number {
  const isIdle = uses.get(judged)?.isTraceable && !isOftenUsed(uses, [judged]) && judged.score > GUIDANCE_SCORE;
  return isIdle ? Math.max(judged.score, SAFE_SCORE) : judged.score;
}

/** The lowest score of any text under a section. */
function scoreWhole(judged: Judged, uses: Uses): number {
  const texts = listDescendants(judged).filter(({ shape }) => shape.bytes > 0);
  const scores = texts.map(
    (each) => scoreWithHistory(each, uses) + (texts.length > 1 && each.shape.bytes < SMALL_BYTES ? SMALL_TOLERANCE : 0),
  );
  const mean =
    sum(texts.map((each) => scoreWithHistory(each, uses) * each.shape.bytes)) /
    sum(texts.map(({ shape }) => shape.bytes));
  return texts.length === 0 ? Number.NEGATIVE_INFINITY : scores.reduce((lowest, each) => Math.min(lowest, each), mean);
}

function chooseWhole({ outline, managed }: OpenFile, judged: Judged, uses: Uses, boldness: number): Choice | undefined {
  const score = scoreWhole(judged, uses);
  if (score < boldness || listDescendants(judged).some(({ lock }) => lock) || isOftenUsed(uses, [judged]))
    return undefined;
  const range = clipPart(outline, managed, judged.section);
  if (!range) return undefined;
  const text = textIn(outline.lines, range);
  // A procedure takes its own rules along, and only those that guard against harm also stay.
  const keep = isProcedure(judged.topic) ? 'bans' : 'orders';
  const copies = findKeptLines(outline, range, keep)
    .lines.map((at) => outline.lines[at])
    .join('');
  if (copies.length > text.length * MAX_KEPT_SHARE) return undefined;
  return {
    sections: [judged],
    range,
    score,
    keep,
    hasCopies: copies !== '',
    bytes: Buffer.byteLength(text),
  };
}

/** Short neighbours of one kind share a file, as long as their titles fit in one heading. */
function canJoin(group: Choice, next: Choice, uses: Uses): boolean {
  const [first, added] = [group.sections[0] as Judged, next.sections[0] as Judged];
  const sections = [...group.sections, added];
  const titles = sections.map(({ section }) => section.title);
  return (
    group.sections.at(-1)?.section.end === added.section.start &&
    first.section.depth === added.section.depth &&
    (first.topic === added.topic || !sections.some(({ topic }) => isProcedure(topic) || topic === 'layout')) &&
    // A bolder move is offered apart from the safe ones.
    group.score < SAFE_SCORE === next.score < SAFE_SCORE &&
    next.bytes < STANDS_ALONE_BYTES &&
    group.bytes < STANDS_ALONE_BYTES * group.sections.length &&
    !group.hasCopies &&
    !next.hasCopies &&
    // A title that names a folder may become a rule for it.
    !titles.some((title) => /\w\/[`)]/.test(title)) &&
    titles.map(shortenTitle).join(' · ').length <= MAX_HEADING_CHARACTERS &&
    !isOftenUsed(uses, sections)
  );
}

/** The largest sections that can move whole, in file order. */
export function chooseSections({ file, sections }: JudgedFile, uses: Uses, boldness: number): Choice[] {
  const choices: Choice[] = [];
  let movedUpTo = 0;
  for (const judged of sections) {
    const next = judged.section.start >= movedUpTo ? chooseWhole(file, judged, uses, boldness) : undefined;
    if (!next) continue;
    movedUpTo = judged.section.end;
    const group = choices.at(-1);
    if (!group || !canJoin(group, next, uses)) choices.push(next);
    else
      choices[choices.length - 1] = {
        ...group,
        sections: [...group.sections, judged],
        range: { start: group.range.start, end: next.range.end },
        score: Math.min(group.score, next.score),
        bytes: group.bytes + next.bytes,
      };
  }
  return choices;
}
