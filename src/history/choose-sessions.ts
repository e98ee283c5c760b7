// Which sessions a query needs, judged without opening any.

import { fileContains } from '../claude/transcript/earlier-rows.js';
import { readLastRowTime } from '../claude/transcript/last-row.js';
import { listSessionFiles, type TranscriptFile } from '../claude/transcript/session-files.js';
import { groupBy, sum } from '../system/statistics.js';
import type { SessionEntry } from './session-entry.js';

/** Archives are often unpacked with a made-up time. No transcript is really older than this. */
const EARLIEST_REAL_TIME = Date.UTC(2024, 0, 1);
const BASELINE_SESSIONS = 2;

/** It runs several times for each of thousands of sessions, and `flatMap` is slow. */
function listTranscripts({ holdings }: SessionEntry): TranscriptFile[] {
  const files: TranscriptFile[] = [];
  for (const { transcripts } of holdings) for (const session of transcripts) files.push(...listSessionFiles(session));
  return files;
}

export const countBytes = (entry: SessionEntry): number => sum(listTranscripts(entry).map((file) => file.sizeBytes));

const findFolder = ({ span, holdings }: SessionEntry): string | undefined =>
  span?.folder ?? holdings[0]?.transcripts.at(-1)?.folder;

const doubtTime = (time: number): number => (time < EARLIEST_REAL_TIME ? Number.MAX_SAFE_INTEGER : time);

/** When a session ended, at the latest. One with no transcript, or a made-up file time, counts as still running. */
const estimateEnd = (entry: SessionEntry): number =>
  entry.span?.lastAt ?? doubtTime(Math.max(...listTranscripts(entry).map(({ modifiedAt }) => modifiedAt)));

const lastRowTimes = new WeakMap<TranscriptFile, number>();

/** Whether a session may have gone on until `time`. A copied file looks new, so its last rows decide. */
export function mayReach(entry: SessionEntry, time: number): boolean {
  const files = entry.span ? [] : listTranscripts(entry);
  if (files.length === 0 || time === Number.NEGATIVE_INFINITY) return estimateEnd(entry) >= time;
  return files.some((file) => {
    if (doubtTime(file.modifiedAt) < time) return false;
    if (!lastRowTimes.has(file)) lastRowTimes.set(file, readLastRowTime(file) ?? Number.POSITIVE_INFINITY);
    return (lastRowTimes.get(file) as number) >= time;
  });
}

/** A copied request keeps its time, and searching a transcript for that is far quicker than reading it. */
function mayHoldRequestAt(entry: SessionEntry, time: number): boolean {
  const files = entry.span ? [] : listTranscripts(entry);
  const second = new Date(time).toISOString().slice(0, -'.000Z'.length);
  try {
    return (
      mayReach(entry, time) &&
      (files.length === 0 || files.some(({ path, sizeBytes }) => fileContains(path, second, sizeBytes)))
    );
  } catch {
    // The file is then read in full, which reports the error.
    return true;
  }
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
    const earliest = spans.reduce((least, { firstAt }) => Math.min(least, firstAt), Number.POSITIVE_INFINITY);
    const originals = neighbours.filter(
      (entry) => mayReach(entry, earliest) && spans.some(({ firstAt }) => mayHoldRequestAt(entry, firstAt)),
    );
    if (baselineAt === undefined) return originals;
    const archived = neighbours.filter(({ span }) => span);
    const before = archived.filter((entry) => estimateEnd(entry) <= baselineAt).length;
    const baseline = archived.slice(Math.max(0, before - BASELINE_SESSIONS), before + BASELINE_SESSIONS);
    return [...new Set([...baseline, ...originals])];
  });
}
