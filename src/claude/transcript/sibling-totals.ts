import { basename, join } from 'node:path';
import { listFolder, tryStat } from '../../system/files.js';
import { fileContains } from './earlier-rows.js';
import { readRows } from './read-rows.js';
import type { ClientTotal } from './row.js';
import { listOriginFolders, type TranscriptFile } from './session-files.js';

/** A total has no time of its own, so it takes that of the row before it. */
export interface DatedTotal extends ClientTotal {
  at: number;
  /** The message id of the last reply before it. */
  lastReplyId?: string;
}

function readTotals(path: string, startedAt: number): DatedTotal[] {
  const stats = tryStat(path);
  if (!stats?.isFile() || stats.mtimeMs < startedAt || !fileContains(path, String(startedAt), stats.size)) return [];
  const totals: DatedTotal[] = [];
  let at = 0;
  let lastReplyId: string | undefined;
  readRows(path, 0, stats.size, {
    onRow({ entry, at: rowAt = 0 }) {
      at = Math.max(at, rowAt);
      if (entry.type === 'reply') lastReplyId = entry.id;
      if (entry.type === 'clientTotal' && entry.total.startedAt === startedAt)
        totals.push({ ...entry.total, at, lastReplyId });
    },
  });
  return totals;
}

export const listSiblingTotals = (file: TranscriptFile, startedAt: number): DatedTotal[] =>
  listOriginFolders(file)
    .flatMap((folder) => listFolder(folder).map(({ name }) => join(folder, name)))
    .filter((path) => path.endsWith('.jsonl') && basename(path) !== basename(file.path))
    .flatMap((path) => {
      try {
        return readTotals(path, startedAt);
      } catch {
        // An unreadable neighbour only leaves this fork's total unknown.
        return [];
      }
    });
