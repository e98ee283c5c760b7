// Sums a session's billed copies by day. Every larger total is a sum of these.
import type { Request } from '../ledger/model.js';
import type { ThreadRecord } from '../ledger/session.js';
import type { SourceGroup } from '../memory/source-kinds.js';
import { isMemory } from '../memory/source-kinds.js';
import { costUsd, type PriceList, parseTariffModel, type Tariff } from '../pricing/look-up.js';
import { addUsage, noUsage, promptTokens, type Usage, writtenTokens } from '../pricing/usage.js';
import { addKnown, sum } from '../system/statistics.js';
import { formatIsoDay } from '../system/time.js';
import { chooseTokenizer } from '../tokens/size.js';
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
import { tallyUnrecorded, type UnrecordedTally } from './unrecorded-tally.js';

/** One group of sources, on one day of one session. */
interface GroupTally {
  launchTokens: number | null;
  /** Nothing of the group is known to be missing. */
  isComplete: boolean;
  sources: SourceTally[];
}

export interface Tally extends Record<SourceGroup, GroupTally> {
  session: string;
  project: string;
  day: string;
  requests: number;
  /** Requests whose prompt was reported as empty, as some gateways do. Memory in them has no known cost. */
  unmeteredRequests: number;
  usage: Usage;
  costUsd: number | null;
  unpricedModels: string[];
  /** How often each extension was used, by name. */
  uses: Record<string, number>;
  /** Absent when the client's own total is not known. */
  unrecorded?: UnrecordedTally;
}

/** A tally that is still being added to. */
type OpenTally = Omit<Tally, SourceGroup> & { sources: SourcesByKey };

/** `null` when the session shows no extension at all: its client did not record them. */
function countExtensionsAtLaunch({ main, firstIndex }: Session): number | null {
  const first = main.requests[firstIndex];
  const loads = main.loads.filter((load) => !isMemory(load));
  const carried = loads.filter((load) => isCarriedBy(load, firstIndex));
  return first && loads.length > 0 ? sum(carried.map((load) => tokensAt(load, first))) : null;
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
    unpricedModels: [],
    sources: new Map(),
    uses: {},
  };
}

function addCall(tally: OpenTally, { tariff, usage }: { tariff: Tariff; usage: Usage }, prices: PriceList): void {
  const rates = prices(tariff);
  addUsage(tally.usage, usage);
  if (rates) tally.costUsd = addKnown(tally.costUsd, costUsd(usage, rates));
  else if (!tally.unpricedModels.includes(parseTariffModel(tariff)))
    tally.unpricedModels.push(parseTariffModel(tariff));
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
  return { request, day: tally.sources, rates: isMetered ? prices(request.tariff) : null, tokenizer };
}

function closeTally(session: Session, { sources, ...tally }: OpenTally): Tally {
  const costUsd = tally.costUsd ?? 0;
  const memory = limitCost([...sources.values()].filter(isMemory), costUsd);
  const extensions = limitCost(
    [...sources.values()].filter((source) => !isMemory(source)),
    costUsd - (sumCosts(memory) ?? 0),
  );
  const launchTokens = countExtensionsAtLaunch(session);
  const isSized = session.record.threads.every(({ unsized = [] }) => unsized.every(isMemory));
  return {
    ...tally,
    memory: {
      sources: memory,
      launchTokens: countLaunchTokens(session),
      isComplete: isLaunchKnown(session) || session.isCapture,
    },
    extensions: { sources: extensions, launchTokens, isComplete: launchTokens !== null && isSized },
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
  for (const { requests, loads, uses = [] } of thread ? [thread] : session.record.threads) {
    const counted = requests.map((request) => {
      if (!session.counts(request)) return undefined;
      const tally = findTally(request);
      const entry = countRequest(tally, request, prices);
      if (session.isCapture) countAsCapture(tally, request);
      return entry;
    });
    if (!session.isCapture) addLoads(loads, counted);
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
