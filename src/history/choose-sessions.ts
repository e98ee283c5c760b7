// Which sessions a query needs, judged without opening any.
import { listSessionFiles, type TranscriptFile } from '../claude/transcript/session-files.js';
import { groupBy, sum } from '../system/statistics.js';
import type { SessionEntry } from './session-entry.js';

/** Archives are often unpacked with a made-up time. No transcript is really older than this. */
const EARLIEST_REAL_TIME = Date.UTC(2024, 0, 1);
const BASELINE_SESSIONS = 2;

const listTranscripts = ({ holdings }: SessionEntry): TranscriptFile[] =>
  holdings.flatMap(({ transcripts }) => transcripts.flatMap(listSessionFiles));

export const countBytes = (entry: SessionEntry): number => sum(listTranscripts(entry).map((file) => file.sizeBytes));

const findFolder = ({ span, holdings }: SessionEntry): string | undefined =>
  span?.folder ?? holdings[0]?.transcripts.at(-1)?.folder;

/** When a session ended, at the latest. One whose files have a made-up time counts as still running. */
export function estimateEnd(entry: SessionEntry): number {
  if (entry.span) return entry.span.lastAt;
  const lastWrite = Math.max(...listTranscripts(entry).map((file) => file.modifiedAt));
  return lastWrite < EARLIEST_REAL_TIME ? Number.MAX_SAFE_INTEGER : lastWrite;
}

export const sortByAge = (entries: readonly SessionEntry[]): SessionEntry[] =>
  entries
    .map((entry) => ({ entry, endedAt: estimateEnd(entry) }))
    .sort((a, b) => a.endedAt - b.endedAt)
    .map(({ entry }) => entry);

/**
 * The other sessions that a report on `chosen` needs from their folders: those that a fork may have copied its first
 * requests from, and the archived ones nearest to `baselineAt`.
 */
export function chooseNeighbours(
  chosen: readonly SessionEntry[],
  others: readonly SessionEntry[],
  baselineAt?: number,
): SessionEntry[] {
  const othersByFolder = groupBy(others, findFolder);
  const started = chosen.flatMap(({ span }) =>
    span?.firstAt === undefined ? [] : [{ ...span, firstAt: span.firstAt }],
  );
  return [...groupBy(started, ({ folder }) => folder)].flatMap(([folder, spans]) => {
    const neighbours = othersByFolder.get(folder) ?? [];
    const earliest = spans.reduce((at, { firstAt }) => Math.min(at, firstAt), Number.POSITIVE_INFINITY);
    const originals = neighbours.filter((entry) => estimateEnd(entry) >= earliest);
    if (baselineAt === undefined) return originals;
    const archived = neighbours.filter(({ span }) => span);
    const before = archived.filter((entry) => estimateEnd(entry) <= baselineAt).length;
    const baseline = archived.slice(Math.max(0, before - BASELINE_SESSIONS), before + BASELINE_SESSIONS);
    return [...new Set([...baseline, ...originals])];
  });
}

/** The oldest transcripts that history lacks, since the client deletes those first. */
export function chooseBackfill(entries: readonly SessionEntry[], budgetBytes: number): SessionEntry[] {
  let leftBytes = budgetBytes;
  return entries.filter((entry) => {
    if (entry.span || leftBytes <= 0) return false;
    const sizeBytes = countBytes(entry);
    leftBytes -= sizeBytes;
    return sizeBytes > 0;
  });
}
