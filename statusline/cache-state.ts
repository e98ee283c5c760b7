// The main thread's prompt cache: whether it is warm, and whether it was just lost. The client's own word always wins.

import type { Thread } from '../src/ledger/fold/state.js';
import type { CacheStep, LossCause } from '../src/ledger/losses.js';
import { LIFETIMES_MS, priceLoss, priceRewrite, traceCache } from '../src/ledger/losses.js';
import type { PriceList } from '../src/pricing/look-up.js';
import { promptTokens, writtenTokens } from '../src/pricing/usage.js';
import { asAmount, asFields, asStrings, type Fields } from '../src/system/json.js';
import { plainText } from '../src/system/plain-text.js';
import { MINUTE_MS } from '../src/system/time.js';
import type { CacheState } from './status.js';

/** A loss stays on show for this many replies. */
const RECENT_REPLIES = 5;

const CLIENT_CAUSES: [pattern: RegExp, cause: LossCause][] = [
  [/^model/, 'model switch'],
  [/^ttl/, 'cache expired'],
  [/^tools/, 'tools changed'],
  [/^system/, 'system prompt changed'],
  [/^messages/, 'messages changed'],
];

function findRecentLoss(reported: Fields, steps: readonly CacheStep[], prices: PriceList): CacheState['loss'] {
  const step = steps.slice(-RECENT_REPLIES).findLast(({ loss }) => loss);
  if (!step?.loss || reported.misses === 0) return undefined;
  // The client's last miss is another one if it came well before this request was sent.
  if (
    (asAmount(reported.last_miss_at) ?? Number.POSITIVE_INFINITY) * 1000 <
    Math.min(step.request.sentAt, Date.now()) - MINUTE_MS
  )
    return undefined;
  const names = asStrings(asFields(reported.last_miss_cause).causes);
  const known = CLIENT_CAUSES.filter(([pattern]) => names.some((name) => pattern.test(name))).map(([, cause]) => cause);
  const clientCause = known.includes(step.loss.cause) ? step.loss.cause : (known[0] ?? names[0]?.replaceAll('_', ' '));
  return {
    tokens: step.loss.tokens,
    costUsd: priceLoss(step, prices),
    cause: plainText(clientCause ?? step.loss.cause),
  };
}

export function readCacheState(
  reported: Fields,
  thread: Thread | undefined,
  prices: PriceList,
  now: number,
): CacheState | undefined {
  if (reported.caching_observed === false) return undefined;
  const requests = thread?.ledger.requests ?? [];
  const steps = traceCache(
    requests.filter(({ isInherited }) => !isInherited),
    thread?.compactionTimes ?? [],
  );
  const last = requests.findLast((request) => request.offset > (thread?.compactionOffset ?? 0));
  const rewriteTokens =
    asAmount(reported.recache_tokens_if_cold) ??
    (last && promptTokens(last.firstCall ?? last.usage) + last.usage.output);
  const isReported = typeof reported.warm === 'boolean';
  if (!rewriteTokens || (!isReported && (!last || promptTokens(last.usage) === last.usage.uncached))) return undefined;
  // Where no recent write tells the lifetime, the longer one is assumed, so that a warm cache is never called cold.
  const written = requests.findLast(({ usage }) => writtenTokens(usage) > 0)?.usage;
  const isForMinutes = reported.ttl ? reported.ttl === '5m' : written?.cacheWrite1h === 0;
  const reportedEnd = asAmount(reported.expires_at);
  const warmUntil = reportedEnd
    ? reportedEnd * 1000
    : isReported || !last
      ? undefined
      : last.at + LIFETIMES_MS[isForMinutes ? '5m' : '1h'];
  const rates = prices(requests.at(-1)?.tariff ?? '');
  return {
    isCold: reported.warm === false || (warmUntil ?? now) < now,
    isReported,
    warmUntil,
    rewriteTokens,
    rewriteUsd: rates && priceRewrite(rewriteTokens, isForMinutes ? rates.cacheWrite5m : rates.cacheWrite1h, rates),
    loss: findRecentLoss(reported, steps, prices),
  };
}
