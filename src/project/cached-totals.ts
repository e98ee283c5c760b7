// Totals for every session of a period. Those of unchanged sessions come from the cache, and no record is held
// longer than it takes to total it.
import type { Config } from '../config/config.js';
import { selectSessions } from '../figures/selection.js';
import { type SessionTotals, totalSession } from '../figures/session-totals.js';
import { type Sighting, sightingsIn } from '../figures/week-change.js';
import { type History, type HistoryQuery, type Visit, walkHistory } from '../history/history.js';
import { listRequests } from '../history/request-ids.js';
import type { CachedSpan } from '../history/session-entry.js';
import { isTrial } from '../history/trials.js';
import { unpackRecord } from '../ledger/listings.js';
import type { SessionRecord } from '../ledger/session.js';
import { createPriceList } from '../pricing/look-up.js';
import { openCache } from '../system/cache.js';
import { hashNumber, hashText } from '../system/hash.js';
import type { Locations } from '../system/locations.js';
import type { Period } from '../system/time.js';
import { type LoneTotals, openTotalsCache } from './totals-cache.js';

export interface HistoryTotals extends Omit<History, 'records'> {
  totals: SessionTotals[];
  sightings: Sighting[];
}

interface TotalsRequest {
  period: Period;
  listsExtensions: boolean;
}

/** Totals are cached only for a session that lies wholly in the period. */
function findCacheableOutline(visit: Visit, { since, until }: Period): CachedSpan | undefined {
  const outline = visit.getOutline();
  return outline && since <= (outline.firstAt ?? since) && outline.lastAt < until ? outline : undefined;
}

/** All that totals depend on, beside the sessions: prices, and where days begin. */
function stampSettings({ prices, priceMultiplier }: Config): string {
  const offsets = [0, 1, 2, 3].map((quarter) => new Date(2026, quarter * 3).getTimezoneOffset());
  return JSON.stringify([prices, priceMultiplier, offsets]);
}

/** The sessions that may hold a copy of another's request. Two hashes that collide only cost opening two records. */
function findSharing(entries: readonly LoneTotals[]): Set<LoneTotals> {
  const firstHolders = new Map<number, LoneTotals>();
  const sharing = new Set<LoneTotals>();
  for (const entry of entries) {
    for (const hash of entry.requestHashes) {
      const holder = firstHolders.get(hash);
      if (holder) sharing.add(holder).add(entry);
      else firstHolders.set(hash, entry);
    }
  }
  return sharing;
}

export function loadTotals(
  where: Locations,
  query: HistoryQuery,
  { period, listsExtensions }: TotalsRequest,
  config: Config,
): HistoryTotals {
  const prices = createPriceList(config);
  const settings = stampSettings(config);
  const total = (records: readonly SessionRecord[]): SessionTotals[] =>
    selectSessions(listsExtensions ? records.map(unpackRecord) : records, { period }).map((session) =>
      totalSession(session, prices, { listsExtensions }),
    );
  const name = listsExtensions ? 'totals' : 'brief totals';
  const cache = openTotalsCache(where, name, settings);
  const totalAlone = (visit: Visit): LoneTotals | undefined => {
    const known = findCacheableOutline(visit, period);
    const cached = known && cache.get(visit.id, known);
    const record = cached ? undefined : visit.open();
    if (!record) return cached;
    const alone = {
      totals: total([record]),
      sightings: isTrial(record) ? [] : sightingsIn(record),
      requestHashes: [...new Set(listRequests(record).map(({ id }) => hashNumber(id)))],
    };
    const outline = findCacheableOutline(visit, period);
    if (outline) cache.set(visit.id, outline, alone);
    return alone;
  };

  const visits = new Map<LoneTotals, Visit>();
  const history = walkHistory(where, query, (visit) => {
    const alone = totalAlone(visit);
    if (alone) visits.set(alone, visit);
  });
  cache.save();

  // Sessions that share requests are totalled together, so that each request counts once.
  const entries = [...visits.keys()];
  const sharing = findSharing(entries);
  const sharers = [...sharing].flatMap((entry) => visits.get(entry) ?? []);
  const totalSharers = (): SessionTotals[] => total(sharers.flatMap((visit) => visit.open() ?? []));
  const versions = sharers.map((visit) => findCacheableOutline(visit, period)?.version).sort();
  const sharedCache = openCache<SessionTotals[]>(where, `shared ${name}`, hashText(settings + versions));
  const canCache = sharers.length > 0 && !versions.includes(undefined);
  const totals = [
    ...entries.flatMap((entry) => (sharing.has(entry) ? [] : entry.totals)),
    ...(canCache ? sharedCache.readOr(totalSharers) : totalSharers()),
  ];
  return {
    ...history,
    totals: totals.sort((a, b) => a.startedAt - b.startedAt || (a.id < b.id ? -1 : 1)),
    sightings: entries.flatMap(({ sightings }) => sightings),
  };
}
