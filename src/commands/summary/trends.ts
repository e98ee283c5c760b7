// Series over time, for the charts.

import { countLaunchTokens, loadsAtLaunch, type Session, tokensAt } from '../../figures/selection.js';
import { describeSession, type Rebuild } from '../../figures/session-detail.js';
import type { Request } from '../../ledger/model.js';
import type { PriceList } from '../../pricing/look-up.js';
import { sum } from '../../system/statistics.js';
import { formatIsoDay } from '../../system/time.js';

const NAMED_SOURCES = 5;

export interface LaunchTrend {
  project: string;
  days: string[];
  /** Tokens at the launch of each day's last session. `null` names the smaller sources together. */
  sources: { name: string | null; tokens: number[] }[];
  /** On the first of `days` that could show their effect. */
  splits: { day: string; at: number }[];
}

export function traceLaunchSize(
  sessions: readonly Session[],
  project: string,
  splitTimes: readonly number[],
): LaunchTrend {
  const known = sessions.filter((session) => session.record.project === project && countLaunchTokens(session) !== null);
  const latest = [...new Map(known.map((session) => [formatIsoDay(session.startedAt), session]))];
  const days = latest.map(([day]) => day);
  const byName = new Map<string, number[]>();
  for (const [at, [, session]] of latest.entries()) {
    for (const load of loadsAtLaunch(session)) {
      const tokens = byName.get(load.name) ?? days.map(() => 0);
      tokens[at] = (tokens[at] as number) + tokensAt(load, session.main.requests[session.firstIndex] as Request);
      byName.set(load.name, tokens);
    }
  }
  const ranked = [...byName].map(([name, tokens]) => ({ name, tokens })).sort((a, b) => sum(b.tokens) - sum(a.tokens));
  const rest = ranked.slice(NAMED_SOURCES);
  const others = { name: null, tokens: days.map((_, at) => sum(rest.map(({ tokens }) => tokens[at] as number))) };
  const splits = splitTimes
    .filter((at) => formatIsoDay(at) >= (days[0] ?? '~'))
    .map((at) => ({ at, day: latest.find(([, session]) => session.startedAt >= at)?.[0] ?? (days.at(-1) as string) }));
  return { project, days, sources: [...ranked.slice(0, NAMED_SOURCES), ...(rest.length > 0 ? [others] : [])], splits };
}

export interface ResidentTrend {
  id: string;
  /** `null` before launch memory is known. */
  tokens: (number | null)[];
  /** Requests are counted from 1. */
  marks: { request: number; cause: Rebuild['cause'] }[];
}

export function traceResidentSize(session: Session, prices: PriceList): ResidentTrend {
  const { residentTokens, rebuilds } = describeSession(session, prices);
  const { requests, compactionTimes, launchKnownFrom = Number.POSITIVE_INFINITY } = session.main;
  const counted = requests.filter(session.counts);
  const unknownCount = requests.slice(0, launchKnownFrom).filter(session.counts).length;
  const compactions = compactionTimes.map((at) => ({
    request: counted.findIndex((request) => request.at > at) + 1,
    cause: 'compaction' as const,
  }));
  const others = rebuilds.filter(({ thread, cause }) => thread === session.main.id && cause !== 'compaction');
  return {
    id: session.record.id,
    tokens: residentTokens.map((tokens, at) => (at < unknownCount ? null : tokens)),
    marks: [
      ...compactions.filter(({ request }) => request > 1),
      ...others.map(({ request, cause }) => ({ request, cause })),
    ],
  };
}
