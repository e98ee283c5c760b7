// Worker threads share the reading of a large history. They only save records, which the main thread then finds
// current. So it reads whatever they leave, and its results and warnings are the same without them.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Locations } from '../system/locations.js';
import { sum } from '../system/statistics.js';
import { MINUTE_MS } from '../system/time.js';
import type { Holding } from './catalog.js';
import { countBytes } from './choose-sessions.js';
import { type Claims, claim, createClaims, waitUntilDone } from './claims.js';
import type { SessionEntry } from './session-entry.js';

/** Each thread warms up its own copy of the code, which a smaller share would not repay. */
const BYTES_PER_THREAD = 200_000_000;
const MAX_THREADS = 4;
/** A parsed row is garbage almost at once, so a larger heap would cost memory and save no time. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 16 };
/** A worker that runs out of memory never reports back. */
const PATIENCE_MS = MINUTE_MS;

export interface WorkerTask {
  where: Locations;
  /** The holdings of each session. */
  sessions: Holding[][];
  claims: Claims;
}

export interface Workers {
  /** Keeps the workers from a session, or waits for the one that is reading it. */
  takeOver(entry: SessionEntry): void;
  stop(): void;
}

/** The main thread reads too, and is not among them. */
export function countWorkers(unread: readonly SessionEntry[], cores: number = availableParallelism()): number {
  const shares = Math.floor(sum(unread.map(countBytes)) / BYTES_PER_THREAD);
  return Math.max(0, Math.min(shares, cores, unread.length, MAX_THREADS) - 1);
}

export function startWorkers(
  script: string,
  count: number,
  where: Locations,
  unread: readonly SessionEntry[],
): Workers {
  // The largest go first, so that no thread is left with one at the end.
  const entries = unread.toSorted((a, b) => countBytes(b) - countBytes(a));
  const positions = new Map(entries.map((entry, at) => [entry, at]));
  const claims = createClaims(entries.length);
  const workerData: WorkerTask = { where, sessions: entries.map(({ holdings }) => holdings), claims };
  const threads = Array.from(
    { length: count },
    () => new Worker(script, { workerData, resourceLimits: WORKER_LIMITS }),
  );
  // A worker that fails only costs time.
  for (const thread of threads) thread.on('error', () => undefined);
  const stop = (): void => {
    for (const thread of threads) void thread.terminate();
  };
  return {
    takeOver(entry) {
      const at = positions.get(entry);
      if (at !== undefined && !claim(claims, at) && !waitUntilDone(claims, at, PATIENCE_MS)) stop();
    },
    stop,
  };
}
