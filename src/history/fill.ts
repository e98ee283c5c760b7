// Archives, in the background, the transcripts that history lacks, before Claude Code deletes them.
import { closeSync, mkdirSync, openSync, utimesSync, writeFileSync } from 'node:fs';
import { setPriority } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { locateCache } from '../system/cache.js';
import { tryStat } from '../system/files.js';
import { cacheFolder, type Locations } from '../system/locations.js';
import { removeQuietly } from '../system/private-files.js';
import { MINUTE_MS } from '../system/time.js';
import type { Archive } from './archive.js';
import { walkHistory } from './history.js';

const LOW_PRIORITY = 19;
/** A lock that has not been touched for this long was left by a process that was killed. */
const STALE_MS = 2 * MINUTE_MS;

const STOP_WAIT_MS = 10_000;
const STOP_POLL_MS = 20;

/** An empty file while the work runs. Any text in it asks the work to stop. */
const locateLock = (where: Locations): string => locateCache(where, 'background work');

const isBackgroundBusy = (where: Locations): boolean =>
  Date.now() - (tryStat(locateLock(where))?.mtimeMs ?? 0) < STALE_MS;

export function lowerPriority(): void {
  try {
    setPriority(LOW_PRIORITY);
  } catch {
    // Where the system refuses, the work runs at normal priority.
  }
}

/** Only one process fills history at a time. Whoever starts it takes the lock first, so that it can be stopped at once. */
export function takeLock(where: Locations): boolean {
  try {
    if (tryStat(locateLock(where)) && !isBackgroundBusy(where)) removeQuietly(locateLock(where));
    mkdirSync(cacheFolder(where), { recursive: true, mode: 0o700 });
    closeSync(openSync(locateLock(where), 'wx', 0o600));
    return true;
  } catch {
    return false;
  }
}

/** Waits until the work has stopped, so that it writes nothing into a folder that is being removed. */
export async function stopBackground(where: Locations): Promise<void> {
  if (!isBackgroundBusy(where)) return;
  writeFileSync(locateLock(where), 'stop');
  for (let waitedMs = 0; waitedMs < STOP_WAIT_MS && isBackgroundBusy(where); waitedMs += STOP_POLL_MS)
    await setTimeout(STOP_POLL_MS);
}

function renewLock(where: Locations): void {
  if (tryStat(locateLock(where))?.size !== 0) throw new Error('The background work was asked to stop.');
  utimesSync(locateLock(where), new Date(), new Date());
}

/** It needs the lock, and gives it up at the end. `moreWork` is done under the same lock. */
export async function fillHistory(
  where: Locations,
  launchOnDisk: Archive['launchOnDisk'],
  moreWork: readonly (() => Promise<unknown>)[] = [],
): Promise<void> {
  try {
    renewLock(where);
    walkHistory(where, { launchOnDisk }, (open, entry) => {
      if (entry.span) return;
      renewLock(where);
      open();
    });
    for (const work of moreWork) {
      renewLock(where);
      await work();
    }
  } finally {
    removeQuietly(locateLock(where));
  }
}
