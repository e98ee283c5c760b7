import { listCacheFiles } from '../system/cache.js';
import { tryStat } from '../system/files.js';
import { eventLogPath, type Locations } from '../system/locations.js';
import { PARTIAL_SUFFIX, removeQuietly } from '../system/private-files.js';
import { DAY_MS, MINUTE_MS } from '../system/time.js';
import { type Archive, openSession } from './archive.js';
import type { Holding } from './catalog.js';
import { readEventLog } from './hook-log.js';
import { isHookLog, isPartialRecord, listArchiveFiles, listEventFiles } from './own-files.js';

const LOG_DAYS = 30;
const CACHE_DAYS = 7;

const isOlderThan = (path: string, ageMs: number): boolean =>
  (tryStat(path)?.mtimeMs ?? Date.now()) < Date.now() - ageMs;

function removeOldLogs(archive: Archive, where: Locations, holdings: readonly Holding[]): void {
  const logs = listEventFiles(where).filter((path) => isOlderThan(path, LOG_DAYS * DAY_MS) && isHookLog(path));
  if (logs.length === 0) return;
  const holdingsByLog = new Map(holdings.map((holding) => [eventLogPath(where, holding.id), holding]));
  for (const path of logs.filter((each) => !readEventLog(each).hasNewerFormat)) {
    const holding = holdingsByLog.get(path);
    // Opening a session saves its log in its record. One that never had a transcript has nothing to save.
    if (!holding || openSession(archive, holding)?.stamp) removeQuietly(path);
  }
}

/** Removes old hook logs, idle cache entries, and what killed writers left. */
export function tidy(archive: Archive, where: Locations, holdings: readonly Holding[]): void {
  removeOldLogs(archive, where, holdings);
  for (const path of listCacheFiles(where))
    if (isOlderThan(path, path.endsWith(PARTIAL_SUFFIX) ? MINUTE_MS : CACHE_DAYS * DAY_MS)) removeQuietly(path);
  for (const path of listArchiveFiles(where))
    if (isPartialRecord(path) && isOlderThan(path, MINUTE_MS)) removeQuietly(path);
}
