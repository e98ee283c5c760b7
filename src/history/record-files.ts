import { basename, sep } from 'node:path';
import { findSessionId } from '../claude/transcript/session-files.js';
import { readText, tryStat } from '../system/files.js';
import { asFields, asString, parseJson } from '../system/json.js';
import { childPath } from '../system/paths.js';
import { type OnUnreadable, readFolder } from '../system/read-folder.js';
import { decodeSession, opensLikeRecord } from './record-format.js';
import type { StoredSession } from './stored-session.js';

export const RECORD_EXTENSION = '.json';
const MAX_RECORD_BYTES = 256 * 1024 * 1024;
/** A conflict copy has its session's id at the start of its name, or else inside it. */
export function findRecordId(path: string): string {
  const name = path.slice(path.lastIndexOf(sep) + 1, -RECORD_EXTENSION.length);
  const id = findSessionId(name);
  if (id) return id;
  const text = readRecordText(path) ?? '';
  return (opensLikeRecord(text) ? asString(asFields(parseJson(text)).id) : undefined) ?? name;
}

/** Format 2 lies at the top of a history folder, and format 1 in a folder for each project. */
export const listHistoryFiles = (folder: string, onUnreadable?: OnUnreadable): string[] =>
  readFolder(folder, onUnreadable).flatMap((entry) => {
    const path = childPath(folder, entry.name);
    return entry.isDirectory() ? readFolder(path).map(({ name }) => childPath(path, name)) : [path];
  });

export const readRecordText = (path: string): string | undefined => readText(path, MAX_RECORD_BYTES);

export type RecordProblem = 'missing' | 'foreign' | 'unreadable' | 'damaged' | 'newer';

export function readRecordFile(path: string, isKnownSession: boolean): StoredSession | RecordProblem {
  // Asked first, because another process may save the record at any moment.
  if (!tryStat(path)?.isFile()) return 'missing';
  const text = readRecordText(path);
  const decoded = text === undefined ? 'unreadable' : decodeSession(text);
  if (typeof decoded === 'object') return decoded;
  return isKnownSession || findSessionId(basename(path)) || opensLikeRecord(text ?? '') ? decoded : 'foreign';
}
