// Picks the sections that move at a given boldness, and joins neighbours that can share a pointer.

import { type Block, type LineRange, listBlocksIn, overlaps, textIn } from '../../markdown/blocks.js';
import { statesBan, statesOrder, statesRule } from '../../markdown/rule-words.js';
import { findRules } from '../../markdown/rules.js';
import { sum } from '../../system/statistics.js';
import { findKeptLines, type Keep } from '../edit/keep.js';
import type { OpenFile } from '../edit/source.js';
import { shortenTitle } from '../pointer.js';
import { clipPart } from '../select.js';
import { listDescendants, SAFE_SCORE } from './judge.js';
import type { Judged } from './judged.js';
import { isUnderstood } from './languages.js';
import { countPathLines, listCommands, listsDocuments } from './mentions.js';
import { isData, measureShape } from './shape.js';
import { isProcedure } from './titles.js';
import { combineUse, countUsed, type JudgedFile, type SectionUse } from './usage.js';

/** Text needed in one session of four, or more, is cheaper loaded than fetched. */
const USE_TO_STAY = 1 / 4;
/** Obeying guidance leaves no trace, so history cannot show that text below this score is idle. */
const GUIDANCE_SCORE = -0.5;
/** A section stays whole when the copies of its rules would be more than this share of it, unless much leaves all the same. */
const MAX_KEPT_SHARE = 0.5;
/** An introduction or a short note this small goes along with the sections around it. */
const SMALL_BYTES = 300;
const SMALL_TOLERANCE = 0.75;
const MAX_HEADING_CHARACTERS = 80;
const MIN_BLOCK_LINES = 10;
const MIN_SENTENCE_BYTES = 30;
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
  /** For a convention: the files that it is about. */
  glob?: string;
  /** Only this block of the section moves. */
  block?: 'tree' | 'table' | 'diagram' | 'example';
}

type Uses = ReadonlyMap<Judged, SectionUse>;

export function isOftenUsed(uses: Uses, sections: readonly Judged[]): boolean {
  const sessions = combineUse(uses, sections.flatMap(listDescendants));
  return sessions !== undefined && countUsed(sessions) >= sessions.size * USE_TO_STAY;
}

const isIdle = (judged: Judged, uses: Uses): boolean =>
  uses.get(judged)?.isTraceable === true && !isOftenUsed(uses, [judged]) && judged.score > GUIDANCE_SCORE;

/** History overrules shape: idle text is safe to move, whatever it looks like. */
const scoreWithHistory = (judged: Judged, uses: Uses): number =>
  isIdle(judged, uses) ? Math.max(judged.score, SAFE_SCORE) : judged.score;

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

/** Gives the glob of the files that a section is about. For a convention, only its title counts. */
type GlobFinder = (judged: Judged, isConvention: boolean) => string | undefined;

function chooseWhole(
  { outline, managed }: OpenFile,
  judged: Judged,
  uses: Uses,
  boldness: number,
  findGlob: GlobFinder,
): Choice | undefined {
  const all = listDescendants(judged);
  if (judged.isStep || all.some(({ lock }) => lock) || isOftenUsed(uses, [judged])) return undefined;
  const conventions = all.filter(({ isConvention, shape }) => isConvention && shape.bytes > 0);
  const isInDoubt = all.some((each) => each.isDesignInDoubt && each.shape.bytes >= SMALL_BYTES && !isIdle(each, uses));
  const glob =
    conventions.length > 0 || isInDoubt || judged.section.title.includes('.')
      ? findGlob(judged, conventions.length > 0)
      : undefined;
  const score = glob ? SAFE_SCORE : scoreWhole(judged, uses);
  const range = score >= boldness && clipPart(outline, managed, judged.section);
  if (!range) return undefined;
  const text = textIn(outline.lines, range);
  // A procedure takes its own rules along, and only its bans also stay.
  const keep = judged.isTask ? 'bans' : 'rules';
  const kept = new Set(findKeptLines(outline, range, keep).lines);
  const copies = [...kept].map((at) => outline.lines[at]).join('');
  // Where its rules were all the guidance that a section had, the rest is reference.
  const leavesGuidance = ({ section, topic, shape }: Judged): boolean => {
    const blocks = listBlocksIn(outline.blocks, { ...section, end: section.ownEnd }).filter(
      ({ start }) => !kept.has(start),
    );
    const rest = measureShape({ ...outline, blocks }, section);
    return topic === 'conduct' || shape.hasSource || shape.guidanceBytes === 0 || rest.guidanceBytes > 0;
  };
  const leavesLittle = copies.length > text.length * MAX_KEPT_SHARE && text.length - copies.length < STANDS_ALONE_BYTES;
  if (leavesLittle || (!glob && (isInDoubt || conventions.some(leavesGuidance)))) return undefined;
  return { sections: [judged], range, score, keep, hasCopies: copies !== '', bytes: Buffer.byteLength(text), glob };
}

/** What kind of plain reference a block is, if any. */
function findBlockKind({ type, start, end }: Block, text: string): Choice['block'] {
  if (type === 'table') return end - start >= MIN_BLOCK_LINES / 2 ? 'table' : undefined;
  if (type !== 'code' || end - start < MIN_BLOCK_LINES) return undefined;
  if (countPathLines(text) >= MIN_BLOCK_LINES && /[├└]|\/\s/.test(text) && listCommands(text).length === 0)
    return 'tree';
  if (isData(text) && /[│─→▼]|-->/.test(text)) return 'diagram';
  return /^\s*(?:```|~~~)\s*(?!te?xt|m(?:d|arkdown)|sh|bash|zsh|console|p(?:ower|w)sh)\w/.test(text) &&
    listCommands(text).length === 0
    ? 'example'
    : undefined;
}

/**
 * A long tree of folders is reference also in a section that stays. So is a table or a diagram, outside conventions,
 * and a long example, as long as the sentences that it illustrates stay.
 */
function chooseBlocks({ outline, managed }: OpenFile, judged: Judged, uses: Uses, isReadable: boolean): Choice[] {
  const { section, lock, isTask, topic, isConvention, isRoutine } = judged;
  if (lock === 'rules' || isTask || isOftenUsed(uses, [judged])) return [];
  const { prose, facts } = judged.shape.bytesByForm;
  return listBlocksIn(outline.blocks, { ...section, end: section.ownEnd }).flatMap((range) => {
    const text = textIn(outline.lines, range);
    const block = findBlockKind(range, text);
    if (!block) return [];
    const isNeeded =
      !isReadable ||
      // A rule that introduces a table or a diagram cannot be followed without it.
      statesOrder(textIn(outline.lines, { start: section.bodyStart, end: range.start })) ||
      lock ||
      isConvention ||
      isRoutine ||
      topic === 'identity' ||
      statesRule(text) ||
      listsDocuments(text);
    const isBare =
      !isReadable ||
      judged.isStep ||
      prose + facts < MIN_SENTENCE_BYTES ||
      findRules({ ...outline, blocks: [range], sections: [] }, statesBan).length > 0;
    const stays = block === 'example' ? isBare : block === 'tree' ? topic === 'conduct' : isNeeded;
    if (stays || managed.some((each) => overlaps(each, range))) return [];
    return {
      sections: [judged],
      range,
      score: SAFE_SCORE,
      keep: 'rules',
      hasCopies: false,
      bytes: Buffer.byteLength(text),
      block,
    };
  });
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
    !group.block &&
    !group.glob &&
    !next.glob &&
    !group.hasCopies &&
    !next.hasCopies &&
    // A title that names a folder may become a rule for it.
    !titles.some((title) => /\w\/[`)]/.test(title)) &&
    titles.map(shortenTitle).join(' · ').length <= MAX_HEADING_CHARACTERS &&
    !isOftenUsed(uses, sections)
  );
}

/** The largest sections that can move whole, in file order. */
export function chooseSections(
  { file, sections }: JudgedFile,
  uses: Uses,
  boldness: number,
  findGlob: GlobFinder,
): Choice[] {
  const choices: Choice[] = [];
  // In a language whose bans would go unnoticed, only trees move.
  const isReadable = isUnderstood(file.text);
  let movedUpTo = 0;
  for (const judged of sections) {
    if (judged.section.start < movedUpTo) continue;
    const next = isReadable ? chooseWhole(file, judged, uses, boldness, findGlob) : undefined;
    if (!next) {
      choices.push(...chooseBlocks(file, judged, uses, isReadable));
      continue;
    }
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
