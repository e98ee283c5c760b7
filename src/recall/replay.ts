import type { Conversation } from '../claude/transcript/turns.js';
import { confidenceInterval, groupBy, sum } from '../system/statistics.js';
import type { Note } from './notes.js';
import { findPairs, type Pair, type PairSearch, type Spent } from './pairs.js';
import { createPolicies, type View } from './policies.js';

export const MIN_PAIRS = 20;

export interface HitRate {
  hits: number;
  pairs: number;
  hitRate: number | null;
  /** The Wilson 95% interval. */
  interval: [number, number] | null;
}

export interface Policy extends HitRate {
  name: string;
  tokensPerQuestion: number;
}

export interface Replay {
  notes: number;
  noteTokens: number;
  questions: number;
  pairs: number;
  /** Pairs left out because their line is no longer in the notes. */
  droppedPairs: number;
  hasEnoughPairs: boolean;
  /** Empty when there are too few pairs to rank them. */
  policies: Policy[];
  routing: { oneNote: HitRate; twoNotes: HitRate };
  /** With the right note given, by where in it the line is. */
  top: HitRate;
  history: HitRate;
  /** Means for a question. */
  actual: Spent | null;
  /** History lines asked for repeatedly, which belong at the top of their note. */
  candidates: { path: string; line: number; text: string; times: number }[];
}

function measureHitRate(outcomes: readonly boolean[]): HitRate {
  const [hits, pairs] = [outcomes.filter(Boolean).length, outcomes.length];
  return {
    hits,
    pairs,
    hitRate: pairs > 0 ? hits / pairs : null,
    interval: pairs > 0 ? confidenceInterval(hits, pairs) : null,
  };
}

const shows = ({ passages }: View, { line }: Pair): boolean => passages.some(({ text }) => text.includes(line.text));

function averageSpent(pairs: readonly Pair[]): Spent | null {
  const mean = (key: keyof Spent): number => sum(pairs.map(({ spent }) => spent[key])) / pairs.length;
  return pairs.length === 0
    ? null
    : {
        calls: mean('calls'),
        noteReads: mean('noteReads'),
        readTokens: mean('readTokens'),
        carriedTokens: mean('carriedTokens'),
      };
}

export function replayQuestions(
  notes: readonly Note[],
  conversations: readonly Conversation[],
  search: PairSearch,
): Replay {
  const { pairs, rewritten, questions } = findPairs(notes, conversations, search);
  const { rankNotes, openRightNote, all } = createPolicies(notes, search);
  const noteTokens = sum(notes.map((note) => note.tokens));
  const scorePolicy = (name: string, viewFor: (pair: Pair) => View): Policy => {
    const views = pairs.map(viewFor);
    const tokens = sum(views.map((view) => view.tokens));
    return {
      name,
      ...measureHitRate(pairs.map((pair, at) => shows(views[at] as View, pair))),
      tokensPerQuestion: Math.round(tokens / pairs.length),
    };
  };
  const scorePolicies = (): Policy[] => [
    ...all.map(([name, viewFor]) => scorePolicy(name, viewFor)),
    { name: 'everything', ...measureHitRate(pairs.map(() => true)), tokensPerQuestion: noteTokens },
  ];
  const measureRouting = (count: number): HitRate =>
    measureHitRate(pairs.map(({ question, line }) => rankNotes(question).slice(0, count).includes(line.group.path)));
  const measureFinding = (isTop: boolean): HitRate =>
    measureHitRate(pairs.filter(({ line }) => line.isTop === isTop).map((pair) => shows(openRightNote(pair), pair)));
  return {
    notes: notes.length,
    noteTokens,
    questions,
    pairs: pairs.length,
    droppedPairs: rewritten,
    hasEnoughPairs: pairs.length >= MIN_PAIRS,
    policies: pairs.length >= MIN_PAIRS ? scorePolicies() : [],
    routing: { oneNote: measureRouting(1), twoNotes: measureRouting(2) },
    top: measureFinding(true),
    history: measureFinding(false),
    actual: averageSpent(pairs),
    candidates: [...groupBy(pairs, ({ line }) => line)]
      .filter(([line, asked]) => !line.isTop && asked.length > 1)
      .map(([line, asked]) => ({ path: line.group.path, line: line.number, text: line.text, times: asked.length }))
      .sort((a, b) => b.times - a.times),
  };
}
