// The ways to bring part of the notes into view for a question.

import { plural } from '../system/format-numbers.js';
import { memoize } from '../system/memoize.js';
import { relativeTo } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';
import { DEFAULT_BUDGET_TOKENS, fitExcerpts, labelPassage, listCandidates } from './excerpts.js';
import type { Note } from './notes.js';
import type { Pair, PairSearch } from './pairs.js';
import type { Passage } from './passages.js';
import { search } from './search.js';
import { normalize } from './terms.js';

const NOTE_COUNTS = [1, 2];
const PASSAGE_COUNTS = [5, 10, 20, 40];

/** What a policy brings into view for one question. */
export interface View {
  passages: readonly Passage[];
  tokens: number;
}

export interface Policies {
  rankNotes(question: string): string[];
  /** The list of headings, the top and the best section of the note that holds the line. */
  openRightNote(pair: Pair): View;
  all: [name: string, viewFor: (pair: Pair) => View][];
}

export function createPolicies(notes: readonly Note[], { folder, model }: PairSearch): Policies {
  const everything = notes.flatMap(({ passages }) => passages);
  const byPath = new Map(notes.map((note) => [note.path, note]));
  const toNormal = memoize(normalize);
  const rank = memoize((question: string) => search(everything, question, toNormal));
  const countTokens = memoize(({ text }: Passage) => tokensOfText(`${text}\n\n`, model));
  const view = (passages: readonly Passage[], extraTokens: number = 0): View => ({
    passages,
    tokens: extraTokens + sum(passages.map(countTokens)),
  });
  const open = (paths: readonly string[], question: string): View => {
    const opened = paths.flatMap((path) => byPath.get(path) ?? []);
    const passages = opened.flatMap(({ path, top, passages: own }) => {
      const best = rank(question).passages.find((each) => each.path === path && each.start > (top.at(-1)?.start ?? -1));
      return [...top, ...own.filter(({ heading }) => heading === best?.heading)];
    });
    return view(passages, sum(opened.map(({ mapTokens }) => mapTokens)));
  };
  const openRightNote = ({ line, question }: Pair): View => open([line.group.path], question);
  const recall = ({ question }: Pair): View => {
    const spellLabel = (passage: Passage): string => labelPassage(passage, relativeTo(passage.path, folder));
    const budgetTokens = DEFAULT_BUDGET_TOKENS;
    const { excerpts, tokens } = fitExcerpts(listCandidates(rank(question).passages, budgetTokens), {
      question,
      budgetTokens,
      model,
      spellLabel,
    });
    return { passages: excerpts, tokens };
  };
  return {
    rankNotes: (question) => rank(question).notes,
    openRightNote,
    all: [
      ['right note given', openRightNote],
      ...NOTE_COUNTS.map((count): Policies['all'][number] => [
        `search picks ${plural(count, 'note')}`,
        ({ question }) => open(rank(question).notes.slice(0, count), question),
      ]),
      ...PASSAGE_COUNTS.map((count): Policies['all'][number] => [
        `best ${count} paragraphs`,
        ({ question }) => view(rank(question).passages.slice(0, count)),
      ]),
      ['memtoll recall', recall],
    ],
  };
}
