import type { Load, Request } from '../ledger/model.js';
import type { SessionRecord, ThreadRecord } from '../ledger/session.js';
import { isMemory } from '../memory/source-kinds.js';
import { parseTariffModel } from '../pricing/look-up.js';
import { sum } from '../system/statistics.js';
import { ALL_TIME, type Period } from '../system/time.js';
import { tokensIn } from '../tokens/size.js';
import { findOwners } from './request-owners.js';

/** A session with the requests that count toward a report. */
export interface Session {
  record: SessionRecord;
  main: ThreadRecord;
  /** Whether this session made the request, and did not copy it. */
  owns(request: Request): boolean;
  /** Whether this session made the request, within the report's period. */
  counts(request: Request): boolean;
  /** The first request of the main thread that the session made itself, or -1. */
  firstIndex: number;
  startedAt: number;
  /** It only captures memory for other sessions, so all of it is overhead. */
  isCapture: boolean;
}

export interface Filter {
  period?: Period;
  wants?(record: SessionRecord): boolean;
}

/** The sessions that made a request in the period, oldest first. Pass every record that could share a request. */
export function selectSessions(all: readonly SessionRecord[], { period = ALL_TIME, wants }: Filter = {}): Session[] {
  const { records, copies } = findOwners(all);
  const isOwn = (request: Request): boolean => copies.size === 0 || !copies.has(request);
  const counts = (request: Request): boolean =>
    request.at >= period.since && request.at < period.until && isOwn(request);
  return records
    .filter((record) => wants?.(record) !== false && record.threads.some((thread) => thread.requests.some(counts)))
    .map((record): Session => {
      const main = record.threads[0] as ThreadRecord;
      const firstIndex = main.requests.findIndex(isOwn);
      const first =
        main.requests[firstIndex] ?? (record.threads.flatMap((thread) => thread.requests).find(isOwn) as Request);
      return {
        record,
        main,
        owns: isOwn,
        counts,
        firstIndex,
        startedAt: first.sentAt,
        isCapture: record.isCapture === true,
      };
    })
    .sort((a, b) => a.startedAt - b.startedAt);
}

export const isCarriedBy = (load: Load, index: number): boolean =>
  load.runs.some(([first, length]) => index >= first && index < first + length);

export const tokensAt = (load: Pick<Load, 'size'>, request: Request): number =>
  tokensIn(load.size, parseTariffModel(request.tariff));

export const isLaunchKnown = (session: Session): boolean =>
  (session.main.launchKnownFrom ?? Number.POSITIVE_INFINITY) <= Math.max(0, session.firstIndex);

export const loadsAtLaunch = (session: Session): Load[] =>
  session.main.loads.filter((load) => isMemory(load) && isCarriedBy(load, session.firstIndex));

export function countLaunchTokens(session: Session): number | null {
  const first = session.main.requests[session.firstIndex];
  return first && isLaunchKnown(session) ? sum(loadsAtLaunch(session).map((load) => tokensAt(load, first))) : null;
}

export interface Arrival {
  load: Load;
  thread: ThreadRecord;
  /** The first request that carried it. */
  request: Request;
}

/** The loads that entered a prompt with a request that counts. */
export function arrivalsIn(session: Session): Arrival[] {
  return session.record.threads.flatMap((thread) =>
    thread.loads.filter(isMemory).flatMap((load) => {
      const request = thread.requests[load.output?.[0] ?? load.runs[0]?.[0] ?? -1];
      return request && !load.mergedCopies && session.counts(request) ? [{ load, thread, request }] : [];
    }),
  );
}
