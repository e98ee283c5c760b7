import { basename, join } from 'node:path';
import { fileContains } from '../../src/claude/transcript/earlier-rows.js';
import { findRow, readRows } from '../../src/claude/transcript/read-rows.js';
import {
  listOriginFolders,
  listSessionsInFolder,
  type TranscriptFile,
} from '../../src/claude/transcript/session-files.js';
import type { HookEvidence } from '../../src/ledger/launches.js';
import { listFolder } from '../../src/system/files.js';

/** A session's own first reply comes after its file was made. */
const CLOCK_SLACK_MS = 500;
const MAX_SEARCHED_BYTES = 256 * 1024 * 1024;

/** A copy keeps its id and its time. The id alone is not enough, since some gateways give every reply the same. */
function visitReplies(file: TranscriptFile, visit: (key: string, at: number) => void): void {
  readRows(file.path, 0, file.sizeBytes, {
    onRow: ({ entry, at }) => entry.type === 'reply' && visit(`${entry.id} ${at}`, at ?? 0),
  });
}

/** The likeliest come first. `/cd` can have moved the original and its fork to any two folders. */
function listPossibleOriginals(file: TranscriptFile, since: number): TranscriptFile[] {
  const root = join(file.path, '../..');
  const folders = new Set([...listOriginFolders(file), ...listFolder(root).map(({ name }) => join(root, name))]);
  return [...folders].flatMap((folder) =>
    listSessionsInFolder(folder)
      .flatMap(({ main }) => (main && basename(main.path) !== basename(file.path) ? [main] : []))
      .filter(({ createdAt, modifiedAt }) => createdAt < file.createdAt && modifiedAt >= since)
      .sort((a, b) => b.createdAt - a.createdAt),
  );
}

/**
 * The time up to which a transcript's requests were copied from another session; 0 if it is no fork.
 * The summary finds the same by comparing ids across all sessions, which is too slow for a status line.
 */
export function findInheritedUntil(file: TranscriptFile, evidence: HookEvidence): number {
  const [launch] = evidence.launches;
  if (launch?.source === 'fork') return launch.at;
  if (launch?.source === 'startup' || launch?.source === 'clear') return 0;
  const first = findRow(file.path, file.sizeBytes, (row) => row.entry.type === 'reply');
  if (first?.entry.type !== 'reply' || first.at === undefined || file.createdAt < first.at - CLOCK_SLACK_MS) return 0;

  const { id } = first.entry;
  const since = first.at - CLOCK_SLACK_MS;
  let budgetBytes = MAX_SEARCHED_BYTES;
  const inherited = new Set<string>();
  for (const older of listPossibleOriginals(file, since)) {
    budgetBytes -= older.sizeBytes;
    if (budgetBytes > 0 && fileContains(older.path, `"${id}"`, older.sizeBytes))
      visitReplies(older, (each) => inherited.add(each));
  }
  let until = 0;
  if (inherited.size > 0) {
    visitReplies(file, (each, at) => {
      if (inherited.has(each)) until = Math.max(until, at);
    });
  }
  return until;
}
