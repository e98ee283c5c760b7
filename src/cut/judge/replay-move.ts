// What a move would have saved in the sessions that carried its text.

import type { Session } from '../../figures/selection.js';
import { rateFor } from '../../figures/source-tally.js';
import type { Billing, Request } from '../../ledger/model.js';
import { MILLION, type PriceList } from '../../pricing/look-up.js';
import { promptTokens } from '../../pricing/usage.js';
import { sum } from '../../system/statistics.js';
import type { Rung } from '../pointer.js';
import { countUsed, type SectionUse } from './usage.js';

/** What a Read call and the frame of its result add to the text. */
const TOOL_CALL_TOKENS = 80;

export interface Replayed {
  sessions: number;
  requests: number;
  usedIn: number;
  rung: Rung;
  /** Over all those sessions, net of the pointer and of fetching the text where it was used. */
  carriedTokens: number;
  costUsd: number | null;
}

interface Saving {
  carriedTokens: number;
  costUsd: number | null;
}

/** What one session would have saved. A session that used the text fetches it then, in one more request. */
function replaySession(
  session: Session,
  path: string,
  sizes: { saved: number; fetched: number },
  usedAt: number | undefined,
  prices: PriceList,
): Saving {
  const saving: Saving = { carriedTokens: 0, costUsd: 0 };
  const add = (tokens: number, billing: Billing, request: Request): void => {
    const rates = prices(request.tariff);
    saving.carriedTokens += tokens;
    saving.costUsd =
      rates && saving.costUsd !== null ? saving.costUsd + (tokens * rateFor(billing, rates, request)) / MILLION : null;
  };
  for (const { loads, requests } of session.record.threads) {
    for (const [first, length, billing] of loads
      .filter((load) => load.name === path && load.kind !== 'saving')
      .flatMap((load) => load.runs))
      for (const request of requests.slice(first, first + length).filter(session.counts))
        add(sizes.saved, billing, request);
  }
  const [fetching, ...later] = session.main.requests.filter(
    (request) => request.at >= (usedAt ?? Number.POSITIVE_INFINITY) && session.counts(request),
  );
  if (!fetching) return saving;
  add(-sizes.fetched, 'written', fetching);
  for (const request of later) add(-sizes.fetched, 'read', request);
  const extraRequestUsd = (promptTokens(fetching.usage) * (prices(fetching.tariff)?.cacheRead ?? 0)) / MILLION;
  return { ...saving, costUsd: saving.costUsd === null ? null : saving.costUsd - extraRequestUsd };
}

export function replayMove(
  sessions: SectionUse['sessions'],
  move: { path: string; savedTokens: number; movedTokens: number; rung: Rung },
  prices: PriceList,
): Replayed {
  const sizes = { saved: move.savedTokens, fetched: move.movedTokens + TOOL_CALL_TOKENS };
  const savings = [...sessions].map(([session, usedAt]) => replaySession(session, move.path, sizes, usedAt, prices));
  const costs = savings.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    sessions: sessions.size,
    requests: sum(
      [...sessions.keys()].flatMap(({ record, counts }) =>
        record.threads.map(({ requests }) => requests.filter(counts).length),
      ),
    ),
    usedIn: countUsed(sessions),
    rung: move.rung,
    carriedTokens: sum(savings.map(({ carriedTokens }) => carriedTokens)),
    costUsd: costs.length === savings.length ? sum(costs) : null,
  };
}
