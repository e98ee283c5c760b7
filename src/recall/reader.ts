// The ways to bring part of the notes into view for a question.

import { extractWords } from '../markdown/words.js';
import { memoize } from '../system/memoize.js';
import { baseName } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import { listPassages, type Note, type Paragraph } from './notes.js';
import { createRanker, type Ranker } from './ranking.js';

export const NOTE_COUNTS = [1, 2];
export const PARAGRAPH_COUNTS = [5, 10, 20, 40];

/** What a policy brings into view for one question. */
export interface View {
  passages: readonly Paragraph[];
  extraTokens: number;
}

export interface Reader {
  rankNotes: Ranker<Note>;
  rankParagraphs: Ranker<Paragraph>;
  /** Each note's list of headings, its top and its best section. */
  open(notes: readonly Note[], question: string): View;
}

const listPassageWords = ({ title, lines }: Paragraph): string[] =>
  extractWords(title).concat(...lines.map(({ words }) => words));

const listNoteWords = (note: Note): string[] =>
  extractWords(baseName(note.path)).concat(...listPassages(note).map(listPassageWords));

export function createReader(notes: readonly Note[], questions: readonly string[]): Reader {
  const asked = new Set(questions.flatMap((question) => extractWords(question)));
  const paragraphs = notes.flatMap((note) => note.paragraphs);
  const rankSections = memoize((note: Note) => createRanker(note.sections, listPassageWords, asked, 1));
  return {
    rankNotes: createRanker(notes, listNoteWords, asked, Math.max(...NOTE_COUNTS)),
    rankParagraphs: createRanker(paragraphs, listPassageWords, asked, Math.max(...PARAGRAPH_COUNTS)),
    open: (some, question) => ({
      passages: some.flatMap((note) => [note.top, ...rankSections(note)(question)]),
      extraTokens: sum(some.map((note) => note.mapTokens)),
    }),
  };
}
