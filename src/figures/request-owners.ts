// A request counts once, however many sessions and threads hold a copy of it.
import type { Request } from '../ledger/model.js';
import type { SessionRecord } from '../ledger/session.js';
import { allTokens, largestUsage, type Usage } from '../pricing/usage.js';

export interface Owners {
  /** The same records, each request with the largest usage that any copy of it has. */
  records: readonly SessionRecord[];
  /** The requests that do not count where they stand. */
  copies: ReadonlySet<Request>;
}

const findEnd = ({ threads }: SessionRecord): number => threads[0]?.requests.at(-1)?.at ?? 0;

/** A request belongs to the session that was not started as a fork, else to the one that ended first. */
const compareClaims = (a: SessionRecord, b: SessionRecord): number =>
  Number(a.isFork) - Number(b.isFork) || findEnd(a) - findEnd(b) || (a.id < b.id ? -1 : 1);

function correctUsage(record: SessionRecord, usages: ReadonlyMap<Request, Usage>): SessionRecord {
  const correct = (request: Request): Request => {
    const usage = usages.get(request);
    return usage ? { ...request, usage } : request;
  };
  return {
    ...record,
    threads: record.threads.map((thread) => ({ ...thread, requests: thread.requests.map(correct) })),
  };
}

/** A fork that was only compacted is in no report. What that cost goes to the session that it was made from. */
function passOnUnrecorded(records: readonly SessionRecord[], copies: ReadonlySet<Request>): readonly SessionRecord[] {
  const listOwnIds = ({ threads }: SessionRecord): string[] =>
    threads.flatMap(({ requests }) => requests.filter((request) => !copies.has(request)).map(({ id }) => id));
  const idle = records.filter(
    (record) => record.isFork && record.unrecorded?.length && listOwnIds(record).length === 0,
  );
  if (idle.length === 0) return records;
  return records.map((record) => {
    const own = new Set(listOwnIds(record));
    const forks = idle.filter(({ threads }) => own.has(threads[0]?.requests.at(-1)?.id ?? ''));
    if (forks.length === 0) return record;
    return { ...record, unrecorded: [record, ...forks].flatMap(({ unrecorded = [] }) => unrecorded) };
  });
}

export function findOwners(records: readonly SessionRecord[]): Owners {
  const originals = new Map<string, Request>();
  const copies = new Set<Request>();
  const usages = new Map<Request, Usage>();
  for (const { threads, isFork } of records.toSorted(compareClaims)) {
    for (const request of threads.flatMap(({ requests }) => requests)) {
      const original = originals.get(request.id);
      if (original) usages.set(original, largestUsage(usages.get(original) ?? original.usage, request.usage));
      // A fork's copy of a preserved row has no usage. Elsewhere, that is a gateway which reports none.
      if (original || (isFork && allTokens(request.usage) === 0)) copies.add(request);
      else originals.set(request.id, request);
    }
  }
  if (usages.size === 0) return { records, copies };
  return { records: passOnUnrecorded(records, copies).map((record) => correctUsage(record, usages)), copies };
}
