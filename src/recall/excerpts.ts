// Fits the best passages into a budget of tokens, their labels included.

import { memoize } from '../system/memoize.js';
import { sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';
import type { Passage } from './passages.js';
import { normalize, readTerms } from './terms.js';

export const DEFAULT_BUDGET_TOKENS = 1000;
/** No excerpt is shorter than about this, which bounds how many passages are worth a look. */
const SHORTEST_TOKENS = 12;
/** The search for one that still fits ends after this many that do not. */
const MOST_MISSES = 8;

export const listCandidates = <Each>(ranked: readonly Each[], budgetTokens: number): Each[] =>
  ranked.slice(0, budgetTokens / SHORTEST_TOKENS + MOST_MISSES);

export const labelPassage = ({ start, heading }: Passage, shownPath: string): string =>
  `${shownPath}:${start + 1} ${heading.titles.at(-1) ?? ''}`.trimEnd();

export interface Fitting<Each> {
  question: string;
  budgetTokens: number;
  model: string;
  spellLabel(passage: Each): string;
}

/** The part of a text, around the sentence with most of the question's words, that `fits`. */
function clip(text: string, question: string, fits: (part: string) => boolean): string {
  const terms = readTerms(question);
  const sentences = text.match(/[^.!?。！？\n]+[.!?。！？\n]*\s*/g) ?? [text];
  const scores = sentences.map((sentence) => terms.countIn(normalize(sentence))?.filter(Boolean).length ?? 0);
  const best = scores.indexOf(Math.max(...scores));
  let part = sentences.slice(best).join('');
  while (part !== '' && !fits(part)) part = part.slice(0, Math.floor(part.length * 0.9)).replace(/\p{Cs}$/u, '');
  return part.trimEnd();
}

/** A passage that touches an excerpt, or lies one blank line from it, joins it and needs no label. */
export function fitExcerpts<Each extends Passage>(
  ranked: readonly Each[],
  { question, budgetTokens, model, spellLabel }: Fitting<Each>,
): { excerpts: Each[]; tokens: number } {
  const count = memoize((excerpt: Each) => tokensOfText(`${spellLabel(excerpt)}\n${excerpt.text}\n\n`, model));
  const join = (first: Each, second: Each): Each => ({
    ...first,
    end: second.end,
    text: first.text + '\n'.repeat(second.start - first.end + 1) + second.text,
  });
  const leadsInto = (first: Each, second: Each): boolean =>
    first.heading === second.heading && [0, 1].includes(second.start - first.end);
  let excerpts: Each[] = [];
  let misses = 0;
  for (const passage of ranked) {
    const before = excerpts.find((each) => leadsInto(each, passage));
    const after = excerpts.find((each) => leadsInto(passage, each));
    const joined = [before, passage, after].filter((each) => each !== undefined).reduce(join);
    const next = [...new Set([...excerpts.map((each) => (each === before || each === after ? joined : each)), joined])];
    if (sum(next.map(count)) <= budgetTokens) excerpts = next;
    else if (excerpts.length === 0) {
      // The best match is given in part sooner than left out.
      const text = clip(passage.text, question, (part) => count({ ...passage, text: part }) <= budgetTokens);
      const start = passage.start + passage.text.slice(0, passage.text.indexOf(text)).split('\n').length - 1;
      if (text !== '') excerpts = [{ ...passage, text, start, end: start + text.split('\n').length }];
      break;
    } else if (++misses >= MOST_MISSES) break;
  }
  return { excerpts, tokens: sum(excerpts.map(count)) };
}
