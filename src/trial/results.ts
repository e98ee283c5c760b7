import { measureSpread, type Spread } from '../system/statistics.js';
import type { SideName } from './change.js';

export interface TrialRun {
  side: SideName;
  /** Counted from 1. */
  task: number;
  sessionId: string;
  /** `null` without `--expect` or `--check`. */
  isPassed: boolean | null;
  client: string | null;
  model: string | null;
  launchTokens: number | null;
  carriedTokens: number | null;
  costUsd: number | null;
  requests: number | null;
  wallMs: number;
  loadedFiles: string[];
  /** The files and skills that Claude brought in after launch. */
  fetched: string[];
  answer: string;
}

/** Why a run gave no result. It never counts as a failed task. */
export interface RunProblem {
  side: SideName;
  cause: 'missing' | 'login' | 'rateLimit' | 'budget' | 'timeout' | 'crash' | 'check';
  message: string;
}

export const MEASURES = ['launchTokens', 'carriedTokens', 'costUsd', 'requests', 'wallMs'] as const;
export type TrialMeasure = (typeof MEASURES)[number];

export type TrialSide = Record<TrialMeasure, Spread | null> & {
  clients: string[];
  models: string[];
  loadedFiles: string[];
  passed: number;
  /** The runs that had something to pass. */
  judged: number;
  /** The runs that fetched moved text. `null` on a side where none was moved. */
  fetchedMoved: number | null;
  runs: (TrialRun & { hasFetchedMoved: boolean | null })[];
};

const listDistinct = (values: readonly (string | null)[]): string[] =>
  [...new Set(values)].filter((each) => each !== null);

/** A skill is billed by its name, not by its file. */
const nameSource = (path: string): string => path.replace(/^.*[\\/]skills[\\/]([^\\/]+)[\\/]SKILL\.md$/, 'skill:$1');

function summarizeSide(runs: readonly TrialRun[], moved: ReadonlySet<string>): TrialSide {
  const spreads = MEASURES.map((measure) => [measure, measureSpread(runs.flatMap((run) => run[measure] ?? []))]);
  const marked = runs.map((run) => ({
    ...run,
    hasFetchedMoved: moved.size === 0 || run.requests === null ? null : run.fetched.some((name) => moved.has(name)),
  }));
  const known = marked.filter((run) => run.hasFetchedMoved !== null);
  return {
    clients: listDistinct(runs.map((run) => run.client)),
    models: listDistinct(runs.map((run) => run.model)),
    loadedFiles: listDistinct(runs.flatMap((run) => run.loadedFiles)),
    passed: runs.filter((run) => run.isPassed).length,
    judged: runs.filter((run) => run.isPassed !== null).length,
    fetchedMoved: known.length === 0 ? null : known.filter((run) => run.hasFetchedMoved).length,
    ...(Object.fromEntries(spreads) as Record<TrialMeasure, Spread | null>),
    runs: marked,
  };
}

/** Moved text is in `movedTo`, and in any file that loaded at launch before and no longer does. */
export function summarizeSides(
  runs: readonly TrialRun[],
  movedTo: readonly string[],
  hasEditedFiles: boolean,
): Record<SideName, TrialSide> {
  const [earlier, later] = [runs.filter((run) => run.side === 'before'), runs.filter((run) => run.side === 'after')];
  const before = summarizeSide(earlier, new Set());
  const stillLoaded = new Set(later.flatMap((run) => run.loadedFiles));
  const unloaded = hasEditedFiles ? before.loadedFiles.filter((path) => !stillLoaded.has(path)) : [];
  return { before, after: summarizeSide(later, new Set([...movedTo, ...unloaded].map(nameSource))) };
}
