// memtoll's folder may be shared, so a file there is deleted only when its name and its content show that memtoll made it.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { listFolder, readText } from '../system/files.js';
import { eventsFolder, historyFolder, type Locations } from '../system/locations.js';
import { childPath } from '../system/paths.js';
import { removeIfEmpty } from '../system/private-files.js';
import { borrowedFolder } from './accounts.js';
import { listHistoryFiles, RECORD_EXTENSION, readRecordText } from './record-files.js';
import { opensLikeRecord } from './record-format.js';

export const isHookLog = (path: string): boolean =>
  path.endsWith('.jsonl') && /^\{"format":\d+,"at":\d+,"type":"/.test(readText(path) ?? '');

/** What a writer that was killed leaves of a record. */
export function isPartialRecord(path: string): boolean {
  const text = /\.json\.\d+\.partial$/.test(path) ? readRecordText(path) : undefined;
  return text === '' || opensLikeRecord(text ?? '');
}

const isRecord = (path: string): boolean =>
  path.endsWith(RECORD_EXTENSION) && opensLikeRecord(readRecordText(path) ?? '');

export const listEventFiles = (where: Locations): string[] =>
  listFolder(eventsFolder(where)).map(({ name }) => childPath(eventsFolder(where), name));

export const listArchiveFiles = (where: Locations): string[] =>
  [historyFolder(where), borrowedFolder(where)].flatMap((folder) => listHistoryFiles(folder));

/** Deletes every session record and hook log, and the folders that this leaves empty. */
export function removeHistory(where: Locations): void {
  const files = [
    ...listArchiveFiles(where).filter((path) => isPartialRecord(path) || isRecord(path)),
    ...listEventFiles(where).filter(isHookLog),
  ];
  for (const path of files) rmSync(path, { force: true });
  const folders = [...new Set(files.map(dirname)), borrowedFolder(where), historyFolder(where), eventsFolder(where)];
  folders.forEach(removeIfEmpty);
}
