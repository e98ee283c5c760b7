// Reads the text around a name, to tell whether it claims that the thing is there.

import { type Block, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn } from '../../markdown/outline.js';
import { withSlashes } from '../../system/paths.js';
import type { AuditedFile } from '../rule.js';
import { hasDoubt, hasExcuse } from './excuses.js';

const SENTENCE_END = /(?<=[.!?][*_)]*)(?<!\b\p{L}\.)\s+(?=[*_]*\p{Lu})|(?<=[。！？])/u;
/** A sentence as short as "It was deleted." speaks of the one before. */
const AFTERTHOUGHT_CHARACTERS = 50;
/** How far a sentence may wrap around a line. */
const WRAPPED_LINES = 2;
const STARTS_ITEM = /^\s*(?:[-*+|]|\d+[.)])\s/;

interface Introduced {
  block: Block;
  /** The line that leads into it, and its heading. */
  introductions: string[];
}

/** The block of each line. A list's lead-in serves all of its items. */
function indexLines({ lines, blocks }: AuditedFile): Introduced[] {
  const byLine: Introduced[] = [];
  let [leadIn, title] = ['', ''];
  for (const block of blocks) {
    if (block.type === 'heading') title = block.title ?? '';
    const isLedInto = block.type !== 'paragraph' || /[:：][*_]*\s*$/.test(leadIn);
    const introduced = { block, introductions: [isLedInto ? leadIn : '', title] };
    for (const at of lineNumbersIn([block])) byLine[at] = introduced;
    if (block.type !== 'list_item') leadIn = block.type === 'paragraph' ? (lines[block.end - 1] ?? '') : '';
  }
  return byLine;
}

const indexes = new WeakMap<AuditedFile, Introduced[]>();

/** A line with the rest of its wrapped sentence, then its parent item or table header, its lead-in and its heading. */
function readInContext(file: AuditedFile, at: number): string[] {
  const index = indexes.get(file) ?? indexLines(file);
  indexes.set(file, index);
  const { lines } = file;
  const { block, introductions } = index[at] as Introduced;
  const continues = (next: number): boolean =>
    block.type !== 'code' && next > block.start && next < block.end && !STARTS_ITEM.test(lines[next] ?? '');
  let [start, end] = [at, at + 1];
  while (start > at - WRAPPED_LINES && continues(start)) start--;
  while (end <= at + WRAPPED_LINES && continues(end)) end++;
  const parent = block.type === 'paragraph' || start === block.start ? '' : (lines[block.start] ?? '');
  return [textIn(lines, { start, end }), parent, ...introductions];
}

/** Whether its sentence, or what introduces that, calls `name` removed, forbidden or an example. `line` counts from 1. */
export function isExcused(file: AuditedFile, line: number, name: string): boolean {
  const [text = '', ...introductions] = readInContext(file, line - 1);
  const sentences = text.split(SENTENCE_END);
  const holdsName = (at: number): boolean => withSlashes(sentences[at] ?? '').includes(name);
  const own = sentences.filter(
    ({ length }, at) => holdsName(at) || (holdsName(at - 1) && length <= AFTERTHOUGHT_CHARACTERS),
  );
  return [...own, ...introductions].some(hasExcuse);
}

/** Whether anything around a line suggests that it speaks of what was never there. */
export const isInDoubt = (file: AuditedFile, line: number): boolean =>
  readInContext(file, line - 1).some((text) => hasExcuse(text) || hasDoubt(text));
