import type { Config } from '../src/config/config.js';
import type { Kind } from '../src/memory/source-kinds.js';
import { sum } from '../src/system/statistics.js';

export interface ResidentSource {
  name: string;
  kind: Kind;
  tokens: number;
  cutLines?: number | null;
}

export interface CacheState {
  isCold: boolean;
  /** The client said whether it is warm. Otherwise that is judged by the time passed. */
  isReported: boolean;
  warmUntil?: number;
  /** What the next request writes again if the cache is cold, and what that costs beyond reading it. */
  rewriteTokens: number;
  rewriteUsd: number | null;
  /** The latest loss, if it was within the last few replies. */
  loss?: { tokens: number; costUsd: number | null; cause: string };
}

/** Everything that a segment may show. What is not known is absent. */
export interface Status {
  config: Config;
  hasConfigError: boolean;
  resident?: ResidentSource[];
  extensions?: ResidentSource[];
  /** The memory that each of the latest steps added, oldest first. */
  recentSteps?: ResidentSource[][];
  /** No reply has been made yet. */
  isAtStart?: boolean;
  /** Other SessionStart hooks may have added text that cannot be seen yet. */
  isBeforeHooks?: boolean;
  isFromDisk?: boolean;
  cacheHitRate?: number | null;
  costShare?: number | null;
  carriedTokens?: number;
  cache?: CacheState;
  /** The share of a long transcript read so far. */
  progress?: number;
  skippedLines?: number;
  /** It read a new reply on from a checkpoint, as most runs do. */
  hasReadOn?: boolean;
}

export interface Piece {
  text: string;
  /** Shown when `text` does not fit. */
  short?: string;
  isWarning?: boolean;
}

/** A segment without data hides itself. */
export type Segment = (status: Status) => Piece | undefined;

export const sumTokens = (sources: readonly ResidentSource[]): number => sum(sources.map((source) => source.tokens));
