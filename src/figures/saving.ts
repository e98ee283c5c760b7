// States a saving in one way everywhere: tokens per session, and dollars per month at the user's own pace.
import type { Run } from '../ledger/model.js';
import type { ThreadRecord } from '../ledger/session.js';
import { KIND_TRAITS } from '../memory/source-kinds.js';
import { MILLION, type PriceList } from '../pricing/look-up.js';
import { promptTokens } from '../pricing/usage.js';
import { about, formatEstimate, formatUsd } from '../system/format-numbers.js';
import { addKnown, sum } from '../system/statistics.js';
import { DAY_MS } from '../system/time.js';
import type { Session } from './selection.js';
import { isExcerpt, rateFor } from './source-tally.js';

const MONTH_DAYS = 30;
/** A busy first day is not taken for every day of the month. */
const SHORTEST_PACE_DAYS = 7;

/** How much someone works, measured on their last 30 days. */
export interface Pace {
  sessionsPerMonth: number;
  /** What one token that loads at launch costs them in a month, over all the requests that carry it. */
  usdPerTokenMonth: number;
}

export interface Saving {
  /** Fewer tokens in each session's prompt. Negative when it grew. */
  tokensPerSession: number;
  /** At list prices. `null` without recent, priced history. */
  usdPerMonth: number | null;
}

/** How the thread billed its first launch file. A main thread that shows none writes once and then reads. */
function listLaunchRuns({ loads, requests }: ThreadRecord, isMain: boolean): Run[] {
  const files = loads.filter((load) => KIND_TRAITS[load.kind].isLaunchFile && !isExcerpt(load));
  if (files.length > 0) return files.filter(({ name }) => name === files[0]?.name).flatMap(({ runs }) => runs);
  return isMain ? requests.map(({ usage }, at) => [at, 1, at > 0 && usage.cacheRead > 0 ? 'read' : 'written']) : [];
}

function priceLaunchToken(session: Session, prices: PriceList, since: number): number | null {
  let usd: number | null = null;
  for (const thread of session.record.threads) {
    for (const [first, length, billing] of listLaunchRuns(thread, thread === session.main)) {
      for (const request of thread.requests.slice(first, first + length)) {
        const rates = prices(request.tariff);
        if (rates && request.at >= since && session.counts(request) && promptTokens(request.usage) > 0)
          usd = addKnown(usd, rateFor(billing, rates, request) / MILLION);
      }
    }
  }
  return usd;
}

/** Pass the sessions that the change affects: one project's for its file, every project's for a user-level one. */
export function measurePace(sessions: readonly Session[], prices: PriceList, now: number = Date.now()): Pace | null {
  const since = now - MONTH_DAYS * DAY_MS;
  const costs = sessions.flatMap((session) => priceLaunchToken(session, prices, since) ?? []);
  if (costs.length === 0) return null;
  const startedAt = sessions.reduce((first, session) => Math.min(first, session.startedAt), now);
  const months = Math.max(SHORTEST_PACE_DAYS, (now - Math.max(since, startedAt)) / DAY_MS) / MONTH_DAYS;
  return { sessionsPerMonth: costs.length / months, usdPerTokenMonth: sum(costs) / months };
}

/** "~1.2k tokens per session, ~$3.40 a month at your pace". It has no sign: put "saves" or "adds" before it. */
export function describeSaving({ tokensPerSession, usdPerMonth }: Saving): string {
  const tokens = `${formatEstimate(Math.abs(tokensPerSession))} tokens per session`;
  return usdPerMonth === null
    ? `${tokens} (dollars unknown: no recent sessions to price)`
    : `${tokens}, ${about(formatUsd(Math.abs(usdPerMonth)))} a month at your pace`;
}
