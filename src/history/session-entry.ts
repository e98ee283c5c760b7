// One session over all the accounts that hold it.
import { hasRequests, type SessionRecord } from '../ledger/session.js';
import { stampFile } from '../system/files.js';
import { plural } from '../system/format-numbers.js';
import { type Archive, openSession, stampFiles, stampSources } from './archive.js';
import type { Holding } from './catalog.js';
import { mergeRecords } from './merge-records.js';
import { listRequests } from './request-ids.js';
import { measureSpan, type Span } from './spans.js';
import { assignToProject } from './worktrees.js';

/** What is cached of a session, so that it can be passed over without being opened. */
export interface CachedSpan extends Span {
  /** Changes with the session's record. */
  version: string;
  /** The folder that it started in, according to each holding. */
  projects: string[];
}

export interface SessionEntry {
  id: string;
  holdings: Holding[];
  /** Known once it has been opened, in this run or an earlier one. */
  span?: Span;
  /** Absent when nothing about it may be cached. */
  outline?: CachedSpan;
}

const makeVersion = (holdings: readonly Holding[], stamps: readonly string[]): string =>
  holdings.map(({ recordPath }, at) => `${stamps[at]} ${stampFile(recordPath)}`).join();

export function createEntry(archive: Archive, id: string, holdings: Holding[], cached?: CachedSpan): SessionEntry {
  if (!cached) return { id, holdings };
  const stamps = holdings.map((holding, at) => stampSources(archive, stampFiles(holding), cached.projects[at] ?? ''));
  return cached.version === makeVersion(holdings, stamps)
    ? { id, holdings, span: cached, outline: cached }
    : { id, holdings };
}

/** A session without requests is in no report, so no report's caveats would mention its skipped lines. */
function describeUnreadable(record: SessionRecord, holdings: readonly Holding[]): string | undefined {
  const main = holdings[0]?.transcripts.at(-1)?.main;
  if (!main || record.skippedLines === 0 || hasRequests(record)) return undefined;
  return `Skipped ${plural(record.skippedLines, 'damaged or oversized line')} in ${main.path} and found no request. Save it as UTF-8 with one JSON object a line, or delete it.`;
}

function mergeCopies(first: SessionRecord, second: SessionRecord): SessionRecord {
  const isLonger = listRequests(second).length > listRequests(first).length;
  return isLonger ? mergeRecords(first, second, true) : mergeRecords(second, first, true);
}

export interface OpenedEntry extends Pick<SessionEntry, 'span' | 'outline'> {
  record: SessionRecord;
  warning?: string;
}

/** Brings the session's history up to date, and gives its record as reports show it. */
export function openEntry(archive: Archive, { holdings }: SessionEntry): OpenedEntry | undefined {
  const opened = holdings.flatMap((holding) => openSession(archive, holding) ?? []);
  if (opened.length === 0) return undefined;
  const record = opened.map((session) => session.record).reduce(mergeCopies);
  const span = measureSpan(record);
  const warning = describeUnreadable(record, holdings);
  const isSettled = !warning && opened.length === holdings.length && opened.every((session) => session.isSettled);
  const stamps = opened.map(({ stamp }) => stamp);
  const projects = opened.map((session) => session.record.project);
  const outline = isSettled ? { ...span, projects, version: makeVersion(holdings, stamps) } : undefined;
  return { record: assignToProject(record), span, outline, warning };
}
