import { splitLines, textIn } from '../markdown/blocks.js';
import { parseSections } from '../markdown/sections.js';
import { tokensOfText } from './estimate.js';

export interface SectionSize {
  title: string;
  depth: number;
  /** First and last, counted from 1. */
  lines: [number, number];
  tokens: number;
}

/** Each section without its subsections, so that the sizes add up to the whole text's. */
export function measureSections(text: string, model: string): SectionSize[] {
  const lines = splitLines(text);
  const sections = parseSections(text);
  const opening = {
    title: '(before the first heading)',
    depth: 1,
    start: 0,
    ownEnd: sections[0]?.start ?? lines.length,
  };
  return [opening, ...sections]
    .filter(({ start, ownEnd }) => ownEnd > start)
    .map(({ title, depth, start, ownEnd }) => ({
      title,
      depth,
      lines: [start + 1, ownEnd],
      tokens: tokensOfText(textIn(lines, { start, end: ownEnd }), model),
    }));
}
