import { type LossCause, priceLoss, traceCache } from '../ledger/losses.js';
import type { Billing, Load, Request } from '../ledger/model.js';
import type { Reason } from '../ledger/reasons.js';
import type { ThreadRecord } from '../ledger/session.js';
import { type Evidence, isBase, isExtension, isMemory, type Kind } from '../memory/source-kinds.js';
import { type PriceList, parseTariffModel } from '../pricing/look-up.js';
import { DEFAULT_MODEL } from '../pricing/model-id.js';
import { promptTokens, writtenTokens } from '../pricing/usage.js';
import { sum } from '../system/statistics.js';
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
  /** Memory is rewritten by a rebuild; it is not its cause. A compaction starts a new prefix, and loses nothing. */
  cause: LossCause | 'compaction';
  writtenTokens: number;
  lostTokens: number;
  /** Of writing the lost tokens, beyond reading them. */
  costUsd: number | null;
  memoryTokens: number;
}

export interface SessionDetail extends SessionFigures {
  /** Memory alone. */
  loads: LoadDetail[];
  extensionLoads: LoadDetail[];
  subagents: (Figures & { id: string; agentType: string | null })[];
  rebuilds: Rebuild[];
  /** The main thread's prompt at its first request, and at its largest. */
  promptTokens: { first: number; largest: number };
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

function findRebuilds(session: Session, thread: ThreadRecord, prices: PriceList): Rebuild[] {
  const written = sumTokensByRequest(thread, (billing) => billing === 'written');
  const rewritten = sumTokensByRequest(
    thread,
    (billing, load, index) =>
      billing === 'written' && load.runs.some(([first, , how]) => first < index && how !== 'uncached'),
  );
  const counted = thread.requests.filter(session.counts);
  const steps = traceCache(thread.requests.filter(session.owns), thread.compactionTimes);
  return steps.flatMap((step, at): Rebuild[] => {
    const { request, loss, pauseMs } = step;
    const isCompacted = at > 0 && pauseMs === undefined && !request.followsRewind && writtenTokens(request.usage) > 0;
    if (!(loss || isCompacted) || !session.counts(request)) return [];
    return [
      {
        at: formatIsoTime(request.at),
        thread: thread.id,
        request: counted.indexOf(request) + 1,
        cause: loss?.cause ?? 'compaction',
        writtenTokens: writtenTokens(request.usage),
        lostTokens: loss?.tokens ?? 0,
        costUsd: priceLoss(step, prices),
        memoryTokens: (loss ? rewritten : written)[thread.requests.indexOf(request)] ?? 0,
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
  const prompts = session.main.requests
    .filter(session.counts)
    .map(({ firstCall, usage }) => promptTokens(firstCall ?? usage));
  return {
    ...sumSessionFigures(totalSession(session, prices)),
    loads: loads.filter(isMemory),
    extensionLoads: loads.filter(isExtension),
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
          extensions: resize(figures.extensions, isExtension),
          base: {
            ...figures.base,
            launchTokens: thread.unitemised
              ? sum(
                  [{ size: thread.unitemised }, ...carried.filter(isBase)].map((load) =>
                    tokensAt(load, thread.requests[index] as Request),
                  ),
                )
              : null,
          },
        };
      }),
    rebuilds: threads.flatMap((thread) => findRebuilds(session, thread, prices)),
    promptTokens: { first: prompts[0] ?? 0, largest: prompts.reduce((a, b) => Math.max(a, b), 0) },
    residentTokens: sumTokensByRequest(session.main, () => true).filter((_, index) =>
      session.counts(session.main.requests[index] as Request),
    ),
  };
}
