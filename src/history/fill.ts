// Archives, in the background, the transcripts that history lacks, before Claude Code deletes them.
import { closeSync, mkdirSync, openSync, utimesSync } from 'node:fs';
import { setPriority } from 'node:os';
import { locateCache } from '../system/cache.js';
import { tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { cacheFolder } from '../system/locations.js';
import { removeQuietly } from '../system/private-files.js';
import { MINUTE_MS } from '../system/time.js';
import type { Archive } from './archive.js';
import { walkHistory } from './history.js';

const LOW_PRIORITY = 19;
/** A lock that has not been touched for this long was left by a process that was killed. */
const STALE_MS = 2 * MINUTE_MS;

/** It lies among the cache's files, so that removing those also stops the work. */
const locateLock = (where: Locations): string => locateCache(where, 'background work');

export const isBackgroundBusy = (where: Locations): boolean =>
  Date.now() - (tryStat(locateLock(where))?.mtimeMs ?? 0) < STALE_MS;

export function lowerPriority(): void {
  try {
    setPriority(LOW_PRIORITY);
  } catch {
    // Where the system refuses, the work runs at normal priority.
  }
}

function takeLock(where: Locations): boolean {
  try {
    if (tryStat(locateLock(where)) && !isBackgroundBusy(where)) removeQuietly(locateLock(where));
    mkdirSync(cacheFolder(where), { recursive: true, mode: 0o700 });
    closeSync(openSync(locateLock(where), 'wx', 0o600));
    return true;
  } catch {
    return false;
  }
}

/** Only one runs at a time: it does nothing while another has the lock. `andThen` is more work under the same lock. */
export async function fillHistory(
  where: Locations,
  launchOnDisk: Archive['launchOnDisk'],
  andThen?: () => Promise<void>,
): Promise<void> {
  if (!takeLock(where)) return;
  try {
    walkHistory(where, { launchOnDisk }, (open, entry) => {
      if (entry.span) return;
      // This throws once the lock is gone.
      utimesSync(locateLock(where), new Date(), new Date());
      open();
    });
    await andThen?.();
  } finally {
    removeQuietly(locateLock(where));
  }
}
