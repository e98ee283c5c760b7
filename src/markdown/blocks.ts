import type { Token } from 'marked';
import { splitFrontMatter } from './front-matter.js';
import { lex } from './lex.js';

/** Lines from `start` up to, but not including, `end`, counted from 0. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Block extends LineRange {
  /** As marked names it, except that a list is given as its items. */
  type: string;
  depth?: number;
  title?: string;
  /** For a list item: the first line of its list. */
  listStart?: number;
  /** For a list item or a quote: the lines inside it that are code. */
  codeLines?: number[];
}

/** Each line keeps its ending, so that joining them gives the text back. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const countLines = (text: string): number => text.split('\n').length - 1;

function* listLeaves(token: Token): Generator<Token> {
  if (token.type === 'list') for (const item of token.items) yield* listLeaves(item);
  else if (token.type === 'list_item' || token.type === 'blockquote')
    for (const child of token.tokens ?? []) yield* listLeaves(child);
  else yield token;
}

/** The lexer gives nested text without its place, so each piece is looked for after the one before. */
function findNestedCode(token: Token, lines: readonly string[]): number[] {
  const found: number[] = [];
  let next = 0;
  for (const leaf of listLeaves(token)) {
    const own = leaf.raw.trim().split('\n');
    const opening = (own[0] as string).trim();
    if (opening === '' || leaf.type === 'checkbox') continue;
    let at = next;
    while (at < lines.length && !lines[at]?.includes(opening)) at++;
    if (at === lines.length) continue;
    if (leaf.type === 'code') for (const offset of own.keys()) found.push(at + offset);
    next = at + own.length;
  }
  return found;
}

/** The top-level blocks of a Markdown file, without its front matter and the blank lines between. */
export function parseBlocks(raw: string): Block[] {
  const { body } = splitFrontMatter(raw);
  const source = body
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .replaceAll('\r', ' ');
  const blocks: Block[] = [];
  let offset = 0;
  let line = countLines(raw.slice(0, raw.length - body.length));
  const place = (token: Token, list?: { start?: number }): void => {
    const text = token.raw.replace(/^\n+/, '').trimEnd();
    // Tokens do not add up to the source exactly, so each is looked for.
    const at = text === '' ? -1 : source.indexOf(text.split('\n', 1)[0] as string, offset);
    if (at < 0) return;
    const start = line + countLines(source.slice(offset, at));
    line = start + countLines(text);
    const block: Block = { type: token.type, start, end: line + 1 };
    if (token.type === 'heading') Object.assign(block, { depth: token.depth, title: token.text.replace(/\s+/g, ' ') });
    if (list) {
      list.start ??= start;
      block.listStart = list.start;
    }
    if (line > start && (list || token.type === 'blockquote'))
      block.codeLines = findNestedCode(token, text.split('\n')).map((each) => start + each);
    blocks.push(block);
    offset = at;
    for (let passed = start; passed < line; passed++) offset = source.indexOf('\n', offset) + 1;
    offset = source.includes('\n', offset) ? source.indexOf('\n', offset) : source.length;
  };
  for (const token of lex(source, { gfm: true })) {
    const list = {};
    if (token.type === 'list') for (const item of token.items) place(item, list);
    else place(token);
  }
  return blocks;
}

export const isWithin = (inner: LineRange, outer: LineRange): boolean =>
  inner.start >= outer.start && inner.end <= outer.end;
export const textIn = (lines: readonly string[], { start, end }: LineRange): string => lines.slice(start, end).join('');
export const overlaps = (one: LineRange, other: LineRange): boolean => one.start < other.end && other.start < one.end;

/** The blocks or sections that start in a range. They are in file order, so a binary search finds them. */
export function listBlocksIn<Each extends LineRange>(blocks: readonly Each[], { start, end }: LineRange): Each[] {
  const findFirstFrom = (line: number): number => {
    let [low, high] = [0, blocks.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((blocks[middle] as Each).start < line) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return blocks.slice(findFirstFrom(start), findFirstFrom(end));
}

/** The blocks that a range touches, each without its lines outside the range. */
export function clipBlocks(blocks: readonly Block[], range: LineRange): Block[] {
  const inside = listBlocksIn(blocks, range);
  const around =
    inside[0]?.start === range.start
      ? undefined
      : blocks.find(({ start, end }) => start < range.start && range.start < end);
  return [...(around ? [around] : []), ...inside].map((block) =>
    isWithin(block, range)
      ? block
      : { ...block, start: Math.max(block.start, range.start), end: Math.min(block.end, range.end) },
  );
}
