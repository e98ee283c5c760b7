// What lost caches cost, and what the same work would have cost under each cache lifetime.
import { type CacheStep, LIFETIMES_MS, type Lifetime, type LossCause, priceLoss } from '../ledger/losses.js';
import { MILLION, type PriceList } from '../pricing/look-up.js';
import type { Rates } from '../pricing/table.js';
import { promptTokens, writtenTokens } from '../pricing/usage.js';
import { groupBy, sum } from '../system/statistics.js';
import { sumCosts } from './source-tally.js';

export interface Losses {
  count: number;
  tokens: number;
  /** Beyond reading those tokens. It is already inside the parts of the bill. */
  costUsd: number | null;
}

export type CacheLosses = Losses & { causes: (Losses & { cause: LossCause })[] };

/** The main threads' input, replayed with the same pauses under each lifetime. */
export interface CacheLifetime {
  as5mUsd: number;
  as1hUsd: number;
  /** What the latest request used. */
  inUse: Lifetime;
}

export interface CacheTally {
  losses: CacheLosses['causes'];
  lifetime?: CacheLifetime;
}

const sumLosses = (all: readonly Losses[]): Losses => ({
  count: sum(all.map(({ count }) => count)),
  tokens: sum(all.map(({ tokens }) => tokens)),
  costUsd: all.length === 0 ? 0 : sumCosts(all),
});

/** The dearest cause comes first. */
export const groupLosses = (losses: CacheLosses['causes']): CacheLosses => ({
  ...sumLosses(losses),
  causes: [...groupBy(losses, ({ cause }) => cause)]
    .map(([cause, same]) => ({ cause, ...sumLosses(same) }))
    .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens),
});

export const addLifetime = (total: CacheLifetime | undefined, more: CacheLifetime): CacheLifetime => ({
  as5mUsd: (total?.as5mUsd ?? 0) + more.as5mUsd,
  as1hUsd: (total?.as1hUsd ?? 0) + more.as1hUsd,
  inUse: more.inUse,
});

/** A pause past the lifetime loses the whole prefix. A shorter one keeps what had really expired. */
function replayInput({ request: { usage }, pauseMs, loss }: CacheStep, lifetime: Lifetime, rates: Rates): number {
  const expiredTokens = loss?.cause === 'cache expired' ? loss.tokens : 0;
  const isExpired = pauseMs !== undefined && pauseMs > LIFETIMES_MS[lifetime];
  // After a real loss, what was still read is the system prompt, which other sessions kept warm.
  const readTokens = isExpired ? (loss ? usage.cacheRead : 0) : usage.cacheRead + expiredTokens;
  const written = usage.cacheRead + writtenTokens(usage) - readTokens;
  const writeRate = lifetime === '1h' ? rates.cacheWrite1h : rates.cacheWrite5m;
  return (usage.uncached * rates.input + readTokens * rates.cacheRead + written * writeRate) / MILLION;
}

export function addCacheStep(tally: CacheTally, step: CacheStep, prices: PriceList, isMain: boolean): void {
  const { request, loss, lifetime: inUse } = step;
  if (loss)
    tally.losses = groupLosses([...tally.losses, { ...loss, count: 1, costUsd: priceLoss(step, prices) }]).causes;
  const rates = prices(request.tariff);
  if (!isMain || !rates || promptTokens(request.usage) === request.usage.uncached) return;
  tally.lifetime = addLifetime(tally.lifetime, {
    as5mUsd: replayInput(step, '5m', rates),
    as1hUsd: replayInput(step, '1h', rates),
    inUse,
  });
}

const CLEAR_SHARE = 0.1;
const CLEAR_USD = 1;

/** The other lifetime and what it would have saved, where it is clearly cheaper. */
export function findCheaperLifetime(
  replay: CacheLifetime | null,
): { lifetime: Lifetime; savedUsd: number } | undefined {
  if (!replay) return undefined;
  const [usedUsd, otherUsd] =
    replay.inUse === '5m' ? [replay.as5mUsd, replay.as1hUsd] : [replay.as1hUsd, replay.as5mUsd];
  const savedUsd = usedUsd - otherUsd;
  return savedUsd >= Math.max(CLEAR_USD, usedUsd * CLEAR_SHARE)
    ? { lifetime: replay.inUse === '5m' ? '1h' : '5m', savedUsd }
    : undefined;
}
