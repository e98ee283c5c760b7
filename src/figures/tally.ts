// Sums a session's billed copies by day. Every larger total is a sum of these.

import { traceCache } from '../ledger/losses.js';
import type { Load, Request } from '../ledger/model.js';
import type { ThreadRecord } from '../ledger/session.js';
import { isBase, isExtension, isMemory, type SourceGroup } from '../memory/source-kinds.js';
import { costUsd, MILLION, type PriceList, parseTariffModel, type Tariff } from '../pricing/look-up.js';
import { addUsage, allTokens, noUsage, promptTokens, type Usage, writtenTokens } from '../pricing/usage.js';
import { addKnown, sum } from '../system/statistics.js';
import { formatIsoDay } from '../system/time.js';
import { chooseTokenizer, tokensIn } from '../tokens/size.js';
import { addCacheStep, type CacheTally } from './cache-tally.js';
import { countLaunchTokens, isCarriedBy, isLaunchKnown, type Session, tokensAt } from './selection.js';
import {
  addLoads,
  type CountedRequest,
  findOrAddSource,
  limitCost,
  type SourcesByKey,
  type SourceTally,
  sumCosts,
} from './source-tally.js';
import { addUnitemised } from './unitemised-tally.js';
import { tallyUnrecorded, type UnrecordedTally } from './unrecorded-tally.js';

/** One group of sources, on one day of one session. */
interface GroupTally {
  launchTokens: number | null;
  /** Nothing of the group is known to be missing. */
  isComplete: boolean;
  sources: SourceTally[];
}

export interface Tally extends Record<SourceGroup, GroupTally>, CacheTally {
  session: string;
  project: string;
  day: string;
  requests: number;
  /** Requests whose prompt was reported as empty, as some gateways do. Memory in them has no known cost. */
  unmeteredRequests: number;
  usage: Usage;
  costUsd: number | null;
  /** Without the output that wrote memory, which is memory's. */
  outputUsd: number;
  /** `null` for a record that did not count web searches. */
  feesUsd: number | null;
  unpricedModels: string[];
  /** How often each extension and tool was used, by name. */
  uses: Record<string, number>;
  /** Absent when the client's own total is not known. */
  unrecorded?: UnrecordedTally;
}

/** A tally that is still being added to. */
type OpenTally = Omit<Tally, SourceGroup> & { sources: SourcesByKey };

/** `null` when the session shows no such load at all: its client did not record them. */
function countAtLaunch({ main, firstIndex }: Session, isWanted: (load: Load) => boolean): number | null {
  const first = main.requests[firstIndex];
  const loads = main.loads.filter(isWanted);
  const carried = loads.filter((load) => isCarriedBy(load, firstIndex));
  return first && loads.length > 0 ? sum(carried.map((load) => tokensAt(load, first))) : null;
}

function countBaseAtLaunch(session: Session): number | null {
  const { unitemised, requests } = session.main;
  const first = requests[session.firstIndex];
  return first && unitemised
    ? tokensIn(unitemised, parseTariffModel(first.tariff)) + (countAtLaunch(session, isBase) ?? 0)
    : null;
}

function startTally(session: Session, day: string): OpenTally {
  return {
    session: session.record.id,
    project: session.record.project,
    day,
    requests: 0,
    unmeteredRequests: 0,
    usage: noUsage(),
    costUsd: null,
    outputUsd: 0,
    feesUsd: session.record.hasFees ? 0 : null,
    losses: [],
    unpricedModels: [],
    sources: new Map(),
    uses: {},
  };
}

function addCall(tally: OpenTally, { tariff, usage }: { tariff: Tariff; usage: Usage }, prices: PriceList): void {
  const rates = prices(tariff);
  addUsage(tally.usage, usage);
  if (!rates) {
    if (!tally.unpricedModels.includes(parseTariffModel(tariff))) tally.unpricedModels.push(parseTariffModel(tariff));
    // A reply that reports no usage at all was not free. Its cost is unknown.
  } else if (allTokens(usage) > 0) {
    tally.costUsd = addKnown(tally.costUsd, costUsd(usage, rates));
    tally.outputUsd += (usage.output * rates.output) / MILLION;
    if (usage.searches) tally.feesUsd = addKnown(tally.feesUsd, usage.searches * rates.searchUsd);
  }
}

/** All of a capture session is memory's overhead. */
function countAsCapture(tally: OpenTally, { usage, at }: Request): void {
  const name = `capture:${tally.project}`;
  const source = findOrAddSource(tally.sources, { name, kind: 'saving', evidence: 'transcript' });
  source.copies[writtenTokens(usage) > 0 ? 'written' : usage.cacheRead > 0 ? 'read' : 'uncached']++;
  source.tokens = promptTokens(usage);
  source.lastAt = at;
  source.carriedTokens = promptTokens(tally.usage);
  source.costUsd = tally.costUsd;
}

function countRequest(tally: OpenTally, request: Request, prices: PriceList): CountedRequest {
  const isMetered = promptTokens(request.usage) > 0;
  tally.requests++;
  if (!isMetered) tally.unmeteredRequests++;
  addCall(tally, request, prices);
  for (const call of request.advice ?? []) addCall(tally, call, prices);
  const tokenizer = chooseTokenizer(parseTariffModel(request.tariff));
  return { request, day: tally, rates: isMetered ? prices(request.tariff) : null, tokenizer };
}

/** Each part gets at most what the ones before it leave of the cost, so that the parts never pass the whole. */
function closeTally(session: Session, { sources, ...tally }: OpenTally): Tally {
  let leftUsd = tally.costUsd ?? 0;
  const take = (usd: number): number => {
    const taken = Math.max(0, Math.min(usd, leftUsd));
    leftUsd -= taken;
    return taken;
  };
  const takeSources = (isWanted: (source: SourceTally) => boolean): SourceTally[] => {
    const wanted = [...sources.values()].filter(isWanted);
    return limitCost(wanted, take(sumCosts(wanted) ?? 0));
  };
  const [memory, extensions] = [takeSources(isMemory), takeSources(isExtension)];
  const [feesUsd, outputUsd] = [tally.feesUsd && take(tally.feesUsd), take(tally.outputUsd)];
  const { record, isCapture } = session;
  const launchTokens = countAtLaunch(session, isExtension);
  const isSized = record.threads.every(({ unsized = [] }) => unsized.every(isMemory));
  const isBaseKnown = record.threads.every(({ unitemised, requests }) => unitemised || !requests.some(session.counts));
  return {
    ...tally,
    feesUsd,
    outputUsd,
    memory: {
      sources: memory,
      launchTokens: countLaunchTokens(session),
      isComplete: isLaunchKnown(session) || isCapture,
    },
    extensions: { sources: extensions, launchTokens, isComplete: launchTokens !== null && isSized },
    base: {
      sources: takeSources(isBase),
      launchTokens: countBaseAtLaunch(session),
      isComplete: isBaseKnown || isCapture,
    },
  };
}

/** With `thread`, it tallies that thread alone. Unrecorded requests belong to no thread, and are then left out. */
export function tallySession(session: Session, prices: PriceList, thread?: ThreadRecord): Tally[] {
  const days = new Map<string, OpenTally>();
  const findTally = ({ at }: Request): OpenTally => {
    const day = formatIsoDay(at);
    const tally = days.get(day) ?? startTally(session, day);
    days.set(day, tally);
    return tally;
  };
  for (const each of thread ? [thread] : session.record.threads) {
    const { requests, loads, compactionTimes, uses = [] } = each;
    const counted = requests.map((request) => {
      if (!session.counts(request)) return undefined;
      const tally = findTally(request);
      const entry = countRequest(tally, request, prices);
      if (session.isCapture) countAsCapture(tally, request);
      return entry;
    });
    if (!session.isCapture) {
      addLoads(loads, counted);
      addUnitemised(each, counted);
    }
    for (const step of traceCache(requests.filter(session.owns), compactionTimes))
      if (session.counts(step.request)) addCacheStep(findTally(step.request), step, prices, each === session.main);
    for (const { name, request } of uses) {
      const user = counted[Math.min(request, requests.length - 1)];
      const tally = user && findTally(user.request);
      if (tally) tally.uses[name] = (tally.uses[name] ?? 0) + 1;
    }
  }
  return [...days.values()].map((tally) => ({
    ...closeTally(session, tally),
    unrecorded: thread ? undefined : tallyUnrecorded(session, prices, tally.day),
  }));
}
