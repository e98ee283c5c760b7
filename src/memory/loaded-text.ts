import { splitFrontMatter } from '../markdown/front-matter.js';
import { hashText, keyText } from '../system/hash.js';
import { findOrCompute } from '../system/memoize.js';
import { type ExactCounts, measureText } from '../tokens/estimate.js';
import { type Size, sizeOfProse, sumSizes } from '../tokens/size.js';
import { namedFiles } from './named-files.js';

/** The client skips a larger memory file. */
export const MAX_MEMORY_BYTES = 4 * 1024 * 1024;
export const INDEX_LINE_LIMIT = 200;
export const INDEX_CHARACTER_LIMIT = 25_000;
const CUT_WARNING_CHARACTERS = 230;

/** Needs a Markdown lexer, which hooks load only for a file that has a comment. */
export type CommentStripper = (markdown: string) => string;

/** A memory file as the client sends it. */
export function loadedText(raw: string, stripComments: CommentStripper): string {
  const { body } = splitFrontMatter(raw);
  return (body.includes('<!--') ? stripComments(body) : body).trim();
}

export interface CutIndex {
  text: string;
  cutLines?: number;
}

function cutIndex(whole: string): CutIndex {
  const lines = whole.split('\n');
  let text = lines.slice(0, INDEX_LINE_LIMIT).join('\n');
  if (text.length > INDEX_CHARACTER_LIMIT) {
    const lineEnd = text.lastIndexOf('\n', INDEX_CHARACTER_LIMIT);
    text = text.slice(0, lineEnd > 0 ? lineEnd : INDEX_CHARACTER_LIMIT);
  }
  // A carriage return counts toward the limit, but is not sent.
  const sent = text.replace(/\r(?=\n|$)/g, '');
  return text === whole
    ? { text: sent }
    : { text: sent, cutLines: Math.max(1, lines.length - text.split('\n').length) };
}

export function asLoaded(raw: string, isIndex: boolean, stripComments: CommentStripper): CutIndex {
  const text = loadedText(raw, stripComments);
  return isIndex ? cutIndex(text) : { text };
}

/** Reads the warning that the client appends to an index that it cut. */
export function cutLinesIn(sent: string): number | null | undefined {
  const warningAt = sent.lastIndexOf('\n> WARNING: MEMORY.md is ');
  if (warningAt < 0) return undefined;
  const warning = sent.slice(warningAt).replaceAll(',', '');
  const stated = /(\d+) of \d+ lines/.exec(warning)?.[1];
  if (stated) return Number(stated);
  const total = /is (\d+) lines/.exec(warning)?.[1];
  return total ? Math.max(1, Number(total) - sent.slice(0, warningAt - 1).split('\n').length) : null;
}

/** All that is kept of a memory file. */
export interface FileFacts {
  path: string;
  size: Size;
  hash: string;
  names: string[];
  cutLines?: number | null;
}

export const sizeAsLoaded = ({ text, cutLines }: CutIndex, exact?: ExactCounts): Size =>
  sumSizes([measureText(text, exact), sizeOfProse(cutLines ? CUT_WARNING_CHARACTERS : 0)]);

/** What a file's facts depend on, beside its text. */
export interface MeasureContext {
  cwd: string;
  home: string;
  exact?: ExactCounts;
}

/** The same files load in every session of a project, and again after each compaction. */
const knownNames = new Map<string, string[]>();
const MAX_KNOWN_TEXTS = 1000;

export function measureUnhashed(path: string, loaded: CutIndex, from: MeasureContext): Omit<FileFacts, 'hash'> {
  const key = [keyText(loaded.text), path, from.cwd, from.home].join('\n');
  const names = findOrCompute(knownNames, MAX_KNOWN_TEXTS, key, () => namedFiles(loaded.text, { ...from, path }));
  return { path, size: sizeAsLoaded(loaded, from.exact), names, cutLines: loaded.cutLines };
}

export const measureLoadedText = (path: string, loaded: CutIndex, from: MeasureContext): FileFacts => ({
  ...measureUnhashed(path, loaded, from),
  hash: hashText(loaded.text),
});
