// One session over all the accounts that hold it.
import { hasRequests, type SessionRecord } from '../ledger/session.js';
import { stampFile } from '../system/files.js';
import { plural } from '../system/format-numbers.js';
import { type Archive, openSession, stampFiles, stampSources } from './archive.js';
import type { Holding } from './catalog.js';
import { mergeRecords } from './merge-records.js';
import { listRequests } from './request-ids.js';
import { assignToProject } from './worktrees.js';

/** When a session ran. It is cached, so that a report on today opens only today's records. */
export interface Span {
  /** Its folder under `projects`. A fork lies in the same one as its original. */
  folder: string;
  /** Of its first request, which a fork has copied. Absent when it made none. */
  firstAt?: number;
  lastAt: number;
  /** The folder that it started in, according to each holding. */
  projects: string[];
  /** Changes with the session's record. Absent when nothing about the session may be cached. */
  version?: string;
}

export function measureSpan({ folder, createdAt, threads, unrecorded = [] }: SessionRecord): Omit<Span, 'projects'> {
  const times = [...threads.flatMap(({ requests }) => requests), ...unrecorded].map(({ at }) => at);
  if (times.length === 0) return { folder, lastAt: createdAt };
  return { folder, firstAt: times.reduce((a, b) => Math.min(a, b)), lastAt: times.reduce((a, b) => Math.max(a, b)) };
}

export interface SessionEntry {
  id: string;
  holdings: Holding[];
  /** Known once it has been opened, in this run or an earlier one. */
  span?: Span;
}

const makeVersion = (holdings: readonly Holding[], stamps: readonly string[]): string =>
  holdings.map(({ recordPath }, at) => `${stamps[at]} ${stampFile(recordPath)}`).join();

export function createEntry(archive: Archive, id: string, holdings: Holding[], cached?: Span): SessionEntry {
  const stamp = (holding: Holding, at: number): string =>
    stampSources(archive, stampFiles(holding), cached?.projects[at] ?? '');
  return {
    id,
    holdings,
    span: cached && cached.version === makeVersion(holdings, holdings.map(stamp)) ? cached : undefined,
  };
}

/** Brings the session's history and its `span` up to date, and gives its record as reports show it. */
export function openEntry(archive: Archive, entry: SessionEntry): SessionRecord | undefined {
  const { holdings } = entry;
  const opened = holdings.flatMap((holding) => openSession(archive, holding) ?? []);
  if (opened.length === 0) return undefined;
  const record = opened.map((session) => session.record).reduce(mergeCopies);
  const stamps = opened.map(({ stamp }) => stamp);
  const isSettled = !describeUnreadable(record, holdings) && stamps.filter(Boolean).length === holdings.length;
  const projects = opened.map((session) => session.record.project);
  entry.span = { ...measureSpan(record), projects, version: isSettled ? makeVersion(holdings, stamps) : undefined };
  return assignToProject(record);
}

/** A session without requests is in no report, so no report's caveats would mention its skipped lines. */
export function describeUnreadable(record: SessionRecord, holdings: readonly Holding[]): string | undefined {
  const main = holdings[0]?.transcripts.at(-1)?.main;
  if (!main || record.skippedLines === 0 || hasRequests(record)) return undefined;
  return `Skipped ${plural(record.skippedLines, 'damaged or oversized line')} in ${main.path} and found no request. Save it as UTF-8 with one JSON object a line, or delete it.`;
}

function mergeCopies(first: SessionRecord, second: SessionRecord): SessionRecord {
  const isLonger = listRequests(second).length > listRequests(first).length;
  return isLonger ? mergeRecords(first, second, true) : mergeRecords(second, first, true);
}
