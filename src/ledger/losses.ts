// Finds the requests that wrote again what their thread had cached, and says why.

import { findWriteRate, MILLION, type PriceList, parseTariffModel } from '../pricing/look-up.js';
import { canonicalModel } from '../pricing/model-id.js';
import type { Rates } from '../pricing/table.js';
import { promptTokens, writtenTokens } from '../pricing/usage.js';
import { HOUR_MS, MINUTE_MS } from '../system/time.js';
import type { Request } from './model.js';

/** A smaller difference is ordinary: the end of a prompt moves between requests. */
const LEAST_LOST_TOKENS = 1000;

export const LIFETIMES_MS = { '5m': 5 * MINUTE_MS, '1h': HOUR_MS } as const;
export type Lifetime = keyof typeof LIFETIMES_MS;

export type LossCause =
  'model switch' | 'cache expired' | 'tools changed' | 'system prompt changed' | 'messages changed' | 'unknown';

const CAUSES_BY_REASON = new Map<unknown, LossCause>([
  ['model_changed', 'model switch'],
  ['tools_changed', 'tools changed'],
  ['system_changed', 'system prompt changed'],
  ['messages_changed', 'messages changed'],
]);

/** How a request stands to the cache that the one before it left. */
export interface CacheStep {
  request: Request;
  /** Since the request before. Absent when it starts a new prefix: a thread's first, or after a compaction or rewind. */
  pauseMs?: number;
  /** What the thread's cache is kept for, as of this request. */
  lifetime: Lifetime;
  loss?: { tokens: number; cause: LossCause };
}

const findModel = ({ tariff }: Request): string => canonicalModel(parseTariffModel(tariff));

function findLoss(previous: Request, request: Request, lifetime: Lifetime): CacheStep['loss'] {
  const [before, now] = [previous.firstCall ?? previous.usage, request.firstCall ?? request.usage];
  const tokens = Math.min(writtenTokens(now), before.cacheRead + writtenTokens(before) - now.cacheRead);
  if (tokens <= LEAST_LOST_TOKENS) return undefined;
  const reason = CAUSES_BY_REASON.get(request.missReason);
  if (findModel(previous) !== findModel(request) || reason === 'model switch') return { tokens, cause: 'model switch' };
  return { tokens, cause: request.at - previous.at > LIFETIMES_MS[lifetime] ? 'cache expired' : (reason ?? 'unknown') };
}

/** `requests` are those that one thread made itself, in order. */
export function traceCache(requests: readonly Request[], compactionTimes: readonly number[]): CacheStep[] {
  const steps: CacheStep[] = [];
  for (const request of requests) {
    if (promptTokens(request.usage) === 0) continue;
    const { request: previous, lifetime: earlier = '5m' } = steps.at(-1) ?? {};
    const lifetime = writtenTokens(request.usage) === 0 ? earlier : request.usage.cacheWrite1h > 0 ? '1h' : '5m';
    if (!previous || request.followsRewind || compactionTimes.some((at) => at >= previous.at && at <= request.at))
      steps.push({ request, lifetime });
    else
      steps.push({ request, lifetime, pauseMs: request.at - previous.at, loss: findLoss(previous, request, earlier) });
  }
  return steps;
}

/** What writing these tokens cost beyond reading them. */
export const priceRewrite = (tokens: number, writeRate: number, { cacheRead }: Rates): number =>
  (tokens * (writeRate - cacheRead)) / MILLION;

export function priceLoss({ request, loss }: CacheStep, prices: PriceList): number | null {
  const rates = prices(request.tariff);
  return rates && priceRewrite(loss?.tokens ?? 0, findWriteRate(request.usage, rates), rates);
}
