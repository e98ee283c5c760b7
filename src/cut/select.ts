import { type Block, clipBlocks, isWithin, type LineRange, overlaps, textIn } from '../markdown/blocks.js';
import { lineNumbersIn, type Outline } from '../markdown/outline.js';
import { splitSentences } from '../markdown/rule-words.js';
import { TABLE_HEADER_LINES } from '../markdown/rules.js';
import { groupByTitle, type Section, spellSelectors, titleKey } from '../markdown/sections.js';
import { MemtollError } from '../system/errors.js';
import type { PlanMove } from './plan/schema.js';

/** The lines of a file that are to move, and what they are about. */
export interface Part extends LineRange {
  title: string;
  /** The first line after its heading; `start` when it has none. */
  bodyStart: number;
  depth?: number;
  /** It was chosen by line numbers, so none of its lines is left out. */
  isExact?: boolean;
}

const LISTED_TITLES = 30;

/** `selector` is a title, with `#2` after it to choose among namesakes. */
export function findSection({ sections }: Outline, selector: string, file: string): Part {
  const named = (title: string): Section[] => groupByTitle(sections).get(titleKey(title)) ?? [];
  const [, title = selector, ordinal] = /^(.*)#(\d+)$/s.exec(selector) ?? [];
  const exact = named(selector);
  const found = exact.length === 1 ? exact[0] : named(title)[Number(ordinal) - 1];
  if (found) return found;
  const selectors = spellSelectors(sections);
  const list = (some: readonly Section[]): string =>
    some
      .slice(0, LISTED_TITLES)
      .map((each) => `"${selectors.get(each)}" (line ${each.start + 1})`)
      .join(', ');
  if (exact.length > 1)
    throw new MemtollError(`${file} has ${exact.length} sections named "${selector}". Choose one: ${list(exact)}.`);
  throw new MemtollError(
    sections.length === 0
      ? `${file} has no headings. Choose by number instead, as in --lines 20-80.`
      : `${file} has no section "${selector}". It has: ${list(sections)}.`,
  );
}

export const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(?:```|~~~)/;
const MAX_TITLE_WORDS = 8;

/** Lines can leave the middle of these, but what is left of a table or of code cannot hold a pointer. */
function findSplitProblem(
  { lines }: Outline,
  block: Block,
  range: LineRange,
  leavesPointer: boolean,
): string | undefined {
  const own = lineNumbersIn(clipBlocks([block], range));
  const fences = own.filter((at) => FENCE.test(lines[at] ?? '')).length;
  const isCode = block.type === 'code' || (fences === 0 && own.some((at) => block.codeLines?.includes(at)));
  if (fences % 2 === 1 || (isCode && (leavesPointer || fences > 0))) return 'a code block';
  if (block.type === 'table' && (leavesPointer || (own[0] as number) < block.start + TABLE_HEADER_LINES))
    return 'a table';
  return { heading: 'a heading', html: 'a comment or HTML' }[block.type];
}

/** Exactly these lines, without blank ones at either end. Only a rewrite may take part of a block that would break. */
export function findLines(outline: Outline, range: LineRange, file: string, to: PlanMove['to']): Part {
  const { blocks, lines } = outline;
  const named = `lines ${range.start + 1}-${range.end}`;
  const touched = clipBlocks(blocks, range);
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || !last || range.end > lines.length + 1)
    throw new MemtollError(`${file} has no text in ${named}. It has ${lines.length} lines.`);
  if (textIn(lines, { start: range.start, end: first.start }).trim() !== '')
    throw new MemtollError(`In ${file}, ${named} reach into the front matter, which never moves. Start below it.`);
  for (const block of blocks.filter((each) => overlaps(each, range) && !isWithin(each, range))) {
    const problem = to !== 'rewrite' && findSplitProblem(outline, block, range, to !== 'delete');
    if (problem)
      throw new MemtollError(
        `In ${file}, ${named} would split ${problem}. Take all of it: lines ${block.start + 1}-${block.end}.`,
      );
  }
  // Fences inside a fence pair up for a reader, though not for a parser.
  if (to !== 'rewrite' && lines.slice(first.start, last.end).filter((line) => FENCE.test(line)).length % 2 === 1)
    throw new MemtollError(`In ${file}, ${named} would leave a code fence without its partner. Take the whole block.`);
  const [clause = ''] = (splitSentences(lines[first.start]?.replaceAll('`', '') ?? '')[0] ?? '').split(/: |：| [—–-] /);
  const opening = clause.split(' ', MAX_TITLE_WORDS).join(' ');
  const above = outline.sections.findLast(({ start }) => start <= first.start)?.title;
  return {
    start: first.start,
    end: last.end,
    bodyStart: first.title === undefined ? first.start : first.end,
    title: first.title ?? ((first.type === 'code' || first.type === 'table' ? above : opening) || 'Notes'),
    depth: first.depth,
    isExact: true,
  };
}

/**
 * Leaves out what only ends a part: blank lines, a dividing line, and a generated block that follows it.
 * Returns `undefined` when generated text lies inside it all the same.
 */
export function clipPart(outline: Outline, managed: readonly LineRange[], part: Part): Part | undefined {
  const blocks = clipBlocks(outline.blocks, part);
  const isManaged = (range: LineRange): boolean => managed.some((each) => overlaps(each, range));
  const last = part.isExact ? blocks.at(-1) : blocks.findLast((block) => block.type !== 'hr' && !isManaged(block));
  const clipped = last && { ...part, end: last.end };
  return clipped && !isManaged(clipped) ? clipped : undefined;
}

/** In file order. A part that lies inside another moves with it. */
export function outermost<Each extends LineRange>(parts: readonly Each[]): Each[] {
  const kept: Each[] = [];
  for (const part of parts.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = kept.at(-1);
    if (!last || part.start >= last.end) kept.push(part);
    else kept[kept.length - 1] = { ...last, end: Math.max(last.end, part.end) };
  }
  return kept;
}

/** Neighbouring parts that leave together, and share one pointer. */
export interface Passage extends LineRange {
  parts: Part[];
  /** The lines that also stay, as a copy. */
  kept: number[];
  /** Absent when the text is deleted or rewritten. */
  destination?: string;
  pointer?: string;
  /** When the pointer says to read the text, if the plan named that. */
  moment?: string;
  /** The words of a rewrite. */
  text?: string;
}
