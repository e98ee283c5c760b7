// The one search, for `recall` and `replay`: BM25 over passages, helped by their note and their neighbours.

import { baseName } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import type { Heading, Passage } from './passages.js';
import { normalize, readTerms } from './terms.js';

const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.6;
const NOTE_WEIGHT = 0.5;
const NEIGHBOUR_WEIGHT = 0.35;

interface Counted {
  counts: number[] | undefined;
  length: number;
}

const addCounts = (one: Counted['counts'], other: Counted['counts']): Counted['counts'] =>
  one && other ? one.map((count, term) => count + (other[term] as number)) : (one ?? other);

/** BM25, scaled so that the best text scores 1. */
function scoreTexts(texts: readonly Counted[], termCount: number): number[] {
  const matching = texts.flatMap(({ counts }) => (counts ? [counts] : []));
  const meanLength = sum(texts.map(({ length }) => length)) / texts.length;
  const rarities = Array.from({ length: termCount }, (_, term) => {
    const holders = matching.filter((counts) => counts[term]).length;
    return Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
  });
  const scores = texts.map(({ counts = [], length }) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength);
    return counts.reduce((score, count, term) => score + ((rarities[term] as number) * count) / (count + damping), 0);
  });
  const best = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  return scores.map((score) => score / best);
}

export interface Ranking<Each> {
  /** Those that match, or lie beside one that does. The best comes first, and of equal ones the earlier. */
  passages: Each[];
  /** The paths of the notes that match, the best first. */
  notes: string[];
}

/**
 * `passages` are in file order. A file's name and a passage's headings count as its own words.
 * A caller with many questions passes a `toNormal` that remembers its results.
 */
export function search<Each extends Passage>(
  passages: readonly Each[],
  question: string,
  toNormal: typeof normalize = normalize,
): Ranking<Each> {
  const terms = readTerms(question);
  const contexts = new Map<Heading, Counted>();
  const notes = new Map<string, Counted>();
  const counted = passages.map(({ path, heading, text }): Counted => {
    const words = contexts.has(heading)
      ? undefined
      : [baseName(path).replace(/\.\w+$/, ''), ...heading.titles].join(' ');
    if (words !== undefined) contexts.set(heading, { counts: terms.countIn(toNormal(words)), length: words.length });
    const [context, counts, note] = [contexts.get(heading) as Counted, terms.countIn(toNormal(text)), notes.get(path)];
    const whole = { counts: addCounts(counts, context.counts), length: text.length + context.length };
    notes.set(path, {
      counts: addCounts(note?.counts, words === undefined ? counts : whole.counts),
      length: (note?.length ?? 0) + text.length,
    });
    return whole;
  });
  const own = scoreTexts(counted, terms.count);
  const paths = [...notes.keys()];
  const noteScores = new Map(
    scoreTexts([...notes.values()], terms.count).map((score, at) => [paths[at] as string, score]),
  );
  const scored = passages.flatMap((passage, at) => {
    const scoreBeside = (other: number): number =>
      passages[other]?.heading === passage.heading ? (own[other] as number) : 0;
    const near = (own[at] as number) + NEIGHBOUR_WEIGHT * Math.max(scoreBeside(at - 1), scoreBeside(at + 1));
    return near > 0 ? { passage, score: near + NOTE_WEIGHT * (noteScores.get(passage.path) as number) } : [];
  });
  return {
    passages: scored.sort((a, b) => b.score - a.score).map(({ passage }) => passage),
    notes: [...noteScores]
      .filter(([, score]) => score > 0)
      .sort(([, a], [, b]) => b - a)
      .map(([path]) => path),
  };
}
