// Notes, cut into the pieces that a reading policy can bring into view.

import type { FileText } from '../claude/transcript/row.js';
import type { Block } from '../markdown/blocks.js';
import { parseBlocks, splitLines, textIn } from '../markdown/blocks.js';
import { lineNumbersIn } from '../markdown/outline.js';
import { extractWords } from '../markdown/words.js';
import type { MemoryLine } from '../project/signs-of-use.js';
import { groupBy, sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';

const HISTORY_TITLE =
  /\b(?:19|20)\d\d[-/.年]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|^(?:history|log|changelog|journal|история)\b|^(?:历史|履歴)/iu;
const MAX_PARAGRAPH_CHARACTERS = 1200;

export interface NoteLine extends MemoryLine {
  group: Note;
  /** Counted from 1. */
  number: number;
  text: string;
  isTop: boolean;
}

/** Lines that are read together. */
export interface Paragraph {
  title: string;
  lines: NoteLine[];
  tokens: number;
}

export interface Note {
  path: string;
  raw: string;
  /** Its current state: all before its dated history, or else its first section with text. */
  top: Paragraph;
  /** The sections below the top. */
  sections: Paragraph[];
  paragraphs: Paragraph[];
  /** Of its list of headings. */
  mapTokens: number;
  tokens: number;
}

export const listPassages = (note: Note): Paragraph[] => [note.top, ...note.sections];

function joinPassages(title: string, paragraphs: readonly Paragraph[]): Paragraph {
  return {
    title,
    lines: paragraphs.flatMap((paragraph) => paragraph.lines),
    tokens: sum(paragraphs.map((paragraph) => paragraph.tokens)),
  };
}

export function parseNote({ path, text }: FileText, model: string): Note {
  const [lines, blocks] = [splitLines(text), parseBlocks(text)];
  const firstText = blocks.findIndex((block) => block.type !== 'heading');
  const below = blocks.filter((block, at) => block.type === 'heading' && at > firstText);
  const historyStart =
    (blocks.find((block) => block.start > 0 && HISTORY_TITLE.test(block.title ?? '')) ?? below[0])?.start ??
    lines.length;
  const headings = blocks.flatMap((block) => (block.type === 'heading' ? [textIn(lines, block)] : []));
  const note = { path, raw: text, mapTokens: tokensOfText(headings.join(''), model) } as Note;

  const pieces: { section: Block | undefined; title: string; lines: NoteLine[]; characters: number }[] = [];
  let heading: Block | undefined;
  for (const block of blocks) {
    if (block.type === 'heading') heading = block;
    for (const at of block.type === 'heading' ? [] : lineNumbersIn([block])) {
      const line = (lines[at] ?? '').trim();
      const last = pieces.at(-1);
      const continues = last && last.lines.at(-1)?.number === at && last.characters < MAX_PARAGRAPH_CHARACTERS;
      const piece = continues
        ? last
        : { section: at < historyStart ? undefined : heading, title: heading?.title ?? '', lines: [], characters: 0 };
      if (!continues) pieces.push(piece);
      piece.lines.push({
        group: note,
        number: at + 1,
        text: line,
        words: extractWords(line),
        isTop: at < historyStart,
      });
      piece.characters += line.length;
    }
  }
  const paragraphs = pieces.map(({ section, title, lines: own }) => ({
    section,
    title,
    lines: own,
    tokens: tokensOfText(`${own.map((line) => line.text).join('\n')}\n\n`, model),
  }));
  const bySection = groupBy(paragraphs, (paragraph) => paragraph.section);
  return Object.assign(note, {
    paragraphs,
    top: joinPassages(blocks[0]?.title ?? '', bySection.get(undefined) ?? []),
    sections: [...bySection].flatMap(([section, own]) => (section ? [joinPassages(section.title ?? '', own)] : [])),
    tokens: note.mapTokens + sum(paragraphs.map((paragraph) => paragraph.tokens)),
  });
}
