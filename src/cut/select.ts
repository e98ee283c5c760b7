import { type LineRange, listBlocksIn, overlaps } from '../markdown/blocks.js';
import type { Outline } from '../markdown/outline.js';
import type { Section } from '../markdown/sections.js';
import { groupByTitle, spellSelectors, titleKey } from '../markdown/sections.js';
import { MemtollError } from '../system/errors.js';

/** The lines of a file that are to move, and what they are about. */
export interface Part extends LineRange {
  title: string;
  /** The first line after its heading; `start` when it has none. */
  bodyStart: number;
  depth?: number;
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

/** Widens the range to whole blocks, so that no fence or table is cut in two. */
export function findLines({ blocks, lines }: Outline, range: LineRange, file: string): Part {
  const touched = blocks.filter((block) => overlaps(block, range));
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || !last)
    throw new MemtollError(
      `${file} has no text in lines ${range.start + 1}-${range.end}. It has ${lines.length} lines.`,
    );
  return {
    start: first.start,
    end: last.end,
    bodyStart: first.title === undefined ? first.start : first.end,
    title: first.title ?? 'More notes',
    depth: first.depth,
  };
}

/**
 * Leaves out what only ends a part: blank lines, a dividing line, and a generated block that follows it.
 * Returns `undefined` when generated text lies inside it all the same.
 */
export function clipPart(outline: Outline, managed: readonly LineRange[], part: Part): Part | undefined {
  const blocks = listBlocksIn(outline.blocks, part);
  const isManaged = (range: LineRange): boolean => managed.some((each) => overlaps(each, range));
  const last = blocks.findLast((block) => block.type !== 'hr' && !isManaged(block));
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
  /** Both are absent when the text is deleted. */
  destination?: string;
  pointer?: string;
}
