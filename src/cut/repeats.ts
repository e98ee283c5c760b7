// Finds passages that an earlier launch file, or the same one, has sent already.

import { type Block, type LineRange, textIn } from '../markdown/blocks.js';
import type { ParsedFile } from '../project/repository/mentions.js';

interface RepeatedText {
  file: ParsedFile;
  block: Block;
}

export interface Repeat extends LineRange {
  file: ParsedFile;
  original: RepeatedText;
  hasParagraph: boolean;
}

const NOT_PASSAGES = new Set(['heading', 'html', 'hr', 'def']);

const normalize = (text: string): string =>
  text
    .replace(/^\s*(?:[-*+]|\d+[.)])\s+/, '')
    .replace(/[*_`]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();

const isSent = ({ cutLines, text, lines }: ParsedFile, block: Block): boolean =>
  !NOT_PASSAGES.has(block.type) && (!cutLines || text.includes(lines[block.start]?.trim() ?? ''));

/** Neighbouring blocks that repeat the same file make one repeat. */
export function findRepeats(files: readonly ParsedFile[]): Repeat[] {
  const firsts = new Map<string, RepeatedText>();
  const repeats: Repeat[] = [];
  const launch = files.filter(({ loads }) => loads === 'launch');
  for (const file of [...launch, ...files.filter(({ kind }) => kind === 'scoped')]) {
    let open: Repeat | undefined;
    for (const block of file.blocks.filter((each) => isSent(file, each))) {
      const key = normalize(textIn(file.lines, block));
      const original = firsts.get(key);
      if (!original) {
        if (file.loads === 'launch') firsts.set(key, { file, block });
        open = undefined;
        continue;
      }
      if (open?.original.file !== original.file) {
        open = { file, original, start: block.start, end: block.end, hasParagraph: false };
        repeats.push(open);
      }
      open.end = block.end;
      open.hasParagraph ||= block.type === 'paragraph';
    }
  }
  return repeats;
}

export const quoteRepeat = (repeat: Repeat): string => textIn(repeat.file.lines, repeat);
