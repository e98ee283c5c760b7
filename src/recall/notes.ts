// A note as the reading policies of `replay` see it: its top, its dated history and its list of headings.
import type { FileText } from '../claude/transcript/row.js';
import { splitLines } from '../markdown/blocks.js';
import { splitFrontMatter } from '../markdown/front-matter.js';
import { extractWords } from '../markdown/words.js';
import type { MemoryLine } from '../project/signs-of-use.js';
import { tokensOfText } from '../tokens/estimate.js';
import { type Passage, splitPassages } from './passages.js';

const HISTORY_TITLE =
  /\b(?:19|20)\d\d[-/.年]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|^(?:history|log|changelog|journal|история)\b|^(?:历史|履歴)/iu;

export interface NoteLine extends MemoryLine {
  group: Note;
  /** Counted from 1. */
  number: number;
  text: string;
  isTop: boolean;
}

export interface Note {
  path: string;
  passages: Passage[];
  /** Its current state: all before its dated history, or else its first section with text. */
  top: Passage[];
  /** Without its front matter and headings. */
  lines: NoteLine[];
  /** Of its list of headings. */
  mapTokens: number;
  tokens: number;
}

export function parseNote(file: FileText, model: string): Note {
  const passages = splitPassages(file);
  const bodyStart = splitLines(file.text).length - splitLines(splitFrontMatter(file.text).body).length;
  const body = passages.filter(({ start }) => start >= bodyStart);
  const headings = [...new Set(body.map(({ heading }) => heading))];
  const history = headings.find(
    ({ line, titles }) => line > bodyStart && titles.some((title) => HISTORY_TITLE.test(title)),
  );
  const historyStart = (history ?? headings[1])?.line ?? Number.POSITIVE_INFINITY;
  const note: Note = {
    path: file.path,
    passages,
    top: body.filter(({ start }) => start < historyStart),
    lines: [],
    mapTokens: tokensOfText(headings.map(({ titles }) => `## ${titles.at(-1) ?? ''}\n`).join(''), model),
    tokens: tokensOfText(file.text, model),
  };
  note.lines = body.flatMap(({ start, text }) =>
    text.split('\n').map((line, at) => ({
      group: note,
      number: start + at + 1,
      text: line.trim(),
      words: extractWords(line),
      isTop: start < historyStart,
    })),
  );
  return note;
}
