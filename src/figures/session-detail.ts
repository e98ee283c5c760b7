import type { Billing, Load, Request } from '../ledger/model.js';
import type { Reason } from '../ledger/reasons.js';
import type { ThreadRecord } from '../ledger/session.js';
import { type Evidence, isMemory, type Kind } from '../memory/source-kinds.js';
import { type PriceList, parseTariffModel } from '../pricing/look-up.js';
import { DEFAULT_MODEL } from '../pricing/model-id.js';
import { writtenTokens } from '../pricing/usage.js';
import { sum } from '../system/statistics.js';
import { HOUR_MS, MINUTE_MS } from '../system/time.js';
import { tokensIn } from '../tokens/size.js';
import { type Figures, type PartFigures, sumFigures } from './figures.js';
import { isCarriedBy, type Session, tokensAt } from './selection.js';
import { totalSession } from './session-totals.js';
import { type SessionFigures, sumSessionFigures } from './summary.js';
import { tallySession } from './tally.js';

export interface LoadDetail {
  at: string;
  thread: string;
  name: string;
  kind: Kind;
  evidence: Evidence;
  reason: Reason;
  /** The tool or hook event that brought it. */
  via?: string;
  tokens: number;
  /** An earlier load on this thread had the same text. */
  isRepeat: boolean;
}

export interface Rebuild {
  at: string;
  thread: string;
  /** Counted from 1, among the thread's own requests. */
  request: number;
  /** What the transcript shows. Memory is rewritten by a rebuild; it is not its cause. */
  cause: 'compaction' | 'model switch' | 'cache expired' | 'prompt changed';
  writtenTokens: number;
  memoryTokens: number;
}

export interface SessionDetail extends SessionFigures {
  /** Memory alone. */
  loads: LoadDetail[];
  extensionLoads: LoadDetail[];
  subagents: (Figures & { id: string; agentType: string | null })[];
  rebuilds: Rebuild[];
  /** Resident memory at each request of the main thread. */
  residentTokens: number[];
}

const formatIsoTime = (at: number): string => new Date(at).toISOString();

function sumTokensByRequest(
  thread: ThreadRecord,
  isIncluded: (billing: Billing, load: Load, index: number) => boolean,
): number[] {
  const tokens = thread.requests.map(() => 0);
  for (const load of thread.loads.filter(isMemory)) {
    for (const [first, length, billing] of load.runs) {
      for (let index = first; index < first + length; index++) {
        const request = thread.requests[index];
        if (request && isIncluded(billing, load, index))
          tokens[index] = (tokens[index] as number) + tokensAt(load, request);
      }
    }
  }
  return tokens;
}

function findRebuildCause(thread: ThreadRecord, previous: Request, request: Request): Rebuild['cause'] {
  if (thread.compactionTimes.some((at) => at >= previous.at && at <= request.at)) return 'compaction';
  if (parseTariffModel(previous.tariff) !== parseTariffModel(request.tariff)) return 'model switch';
  return request.at - previous.at > (request.usage.cacheWrite1h > 0 ? HOUR_MS : 5 * MINUTE_MS)
    ? 'cache expired'
    : 'prompt changed';
}

function findRebuilds(session: Session, thread: ThreadRecord): Rebuild[] {
  const written = sumTokensByRequest(thread, (billing) => billing === 'written');
  const rewritten = sumTokensByRequest(
    thread,
    (billing, load, index) =>
      billing === 'written' && load.runs.some(([first, , how]) => first < index && how !== 'uncached'),
  );
  let ordinal = 0;
  return thread.requests.flatMap((request, index) => {
    if (!session.counts(request)) return [];
    ordinal++;
    const previous = thread.requests[index - 1];
    if (!previous) return [];
    const cause = findRebuildCause(thread, previous, request);
    const lostTokens = previous.usage.cacheRead + writtenTokens(previous.usage) - request.usage.cacheRead;
    // A rewind also reads less than before, but does not write the difference again.
    const isRebuild =
      cause === 'compaction' ||
      (rewritten[index] ?? 0) > 0 ||
      (lostTokens > 1000 && writtenTokens(request.usage) > lostTokens / 2);
    if (!isRebuild || writtenTokens(request.usage) === 0) return [];
    const memoryTokens = (cause === 'compaction' ? written : rewritten)[index] ?? 0;
    return [
      {
        at: formatIsoTime(request.at),
        thread: thread.id,
        request: ordinal,
        cause,
        writtenTokens: writtenTokens(request.usage),
        memoryTokens,
      },
    ];
  });
}

function describeLoads(thread: ThreadRecord): LoadDetail[] {
  const seen = new Set<string>();
  return thread.loads
    .filter((load) => !load.mergedCopies)
    .map(({ at, name, kind, evidence, reason, via, size, hash, runs }) => {
      const request = thread.requests[runs[0]?.[0] ?? thread.requests.length - 1];
      const isRepeat = kind === 'hook' && seen.has(`${name} ${hash}`);
      seen.add(`${name} ${hash}`);
      return {
        at: formatIsoTime(at),
        thread: thread.id,
        name,
        kind,
        evidence,
        reason,
        via,
        isRepeat,
        tokens: tokensIn(size, parseTariffModel(request?.tariff ?? DEFAULT_MODEL)),
      };
    });
}

export function describeSession(session: Session, prices: PriceList): SessionDetail {
  const { threads } = session.record;
  const loads = threads.flatMap(describeLoads);
  return {
    ...sumSessionFigures(totalSession(session, prices)),
    loads: loads.filter(isMemory),
    extensionLoads: loads.filter((load) => !isMemory(load)),
    subagents: threads
      .slice(1)
      .filter((thread) => thread.requests.some(session.counts))
      .map((thread) => {
        const figures = sumFigures(tallySession(session, prices, thread));
        const index = thread.requests.findIndex(session.counts);
        const carried = thread.loads.filter((load) => isCarriedBy(load, index));
        const resize = (part: PartFigures, isInPart: (load: Load) => boolean): PartFigures => {
          const sizes = carried.filter(isInPart).map((load) => tokensAt(load, thread.requests[index] as Request));
          return { ...part, launchTokens: part.launchTokens === null ? null : sum(sizes) };
        };
        return {
          id: thread.id,
          agentType: thread.agentType ?? null,
          ...figures,
          memory: resize(figures.memory, isMemory),
          extensions: resize(figures.extensions, (load) => !isMemory(load)),
        };
      }),
    rebuilds: threads.flatMap((thread) => findRebuilds(session, thread)),
    residentTokens: sumTokensByRequest(session.main, () => true).filter((_, index) =>
      session.counts(session.main.requests[index] as Request),
    ),
  };
}
