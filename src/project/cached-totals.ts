// Totals for every session of a period. Those of unchanged sessions come from the cache, and no record is held
// longer than it takes to total it.
import type { Config } from '../config/config.js';
import { selectSessions } from '../figures/selection.js';
import { type SessionTotals, totalSession } from '../figures/session-totals.js';
import { type Sighting, sightingsIn } from '../figures/week-change.js';
import { type History, type HistoryQuery, type OpenRecord, walkHistory } from '../history/history.js';
import { listRequests } from '../history/request-ids.js';
import type { SessionEntry } from '../history/session-entry.js';
import { isTrial } from '../history/trials.js';
import type { SessionRecord } from '../ledger/session.js';
import { createPriceList } from '../pricing/look-up.js';
import { openCache } from '../system/cache.js';
import { hashNumber, hashText } from '../system/hash.js';
import type { Locations } from '../system/locations.js';
import type { Period } from '../system/time.js';
import { type CachedSession, openTotalsCache } from './totals-cache.js';

export interface HistoryTotals extends Omit<History, 'records'> {
  totals: SessionTotals[];
  sightings: Sighting[];
}

/** Totals are cached only for a session that lies wholly in the period. */
const findCacheVersion = ({ span }: SessionEntry, { since, until }: Period): string | undefined =>
  span && since <= (span.firstAt ?? since) && span.lastAt < until ? span.version : undefined;

/** All that totals depend on, beside the sessions: prices, and where days begin. */
function stampSettings({ prices, priceMultiplier }: Config): string {
  const offsets = [0, 1, 2, 3].map((quarter) => new Date(2026, quarter * 3).getTimezoneOffset());
  return JSON.stringify([prices, priceMultiplier, offsets]);
}

/** The sessions that may hold a copy of another's request. Two hashes that collide only cost opening two records. */
function findSharing(entries: readonly CachedSession[]): Set<CachedSession> {
  const firstHolders = new Map<number, CachedSession>();
  const sharing = new Set<CachedSession>();
  for (const entry of entries) {
    for (const hash of entry.requestHashes) {
      const holder = firstHolders.get(hash);
      if (holder) sharing.add(holder).add(entry);
      else firstHolders.set(hash, entry);
    }
  }
  return sharing;
}

export function loadTotals(where: Locations, query: HistoryQuery, period: Period, config: Config): HistoryTotals {
  const prices = createPriceList(config);
  const settings = stampSettings(config);
  const total = (records: readonly SessionRecord[]): SessionTotals[] =>
    selectSessions(records, { period }).map((session) => totalSession(session, prices));
  const cache = openTotalsCache(where, settings);
  const openers = new Map<CachedSession, OpenRecord>();
  const history = walkHistory(where, query, (open, entry) => {
    const compute = (): CachedSession | undefined => {
      const record = open();
      return (
        record && {
          version: findCacheVersion(entry, period),
          totals: total([record]),
          sightings: isTrial(record) ? [] : sightingsIn(record),
          requestHashes: [...new Set(listRequests(record).map(({ id }) => hashNumber(id)))],
        }
      );
    };
    const session = entry.span && !findCacheVersion(entry, period) ? compute() : cache.readOr(entry, compute);
    if (session) openers.set(session, open);
  });
  cache.save();
  // Sessions that share requests are totalled together, so that each request counts once.
  const sessions = [...openers.keys()];
  const sharing = findSharing(sessions);
  const totalSharers = (): SessionTotals[] => total([...sharing].flatMap((session) => openers.get(session)?.() ?? []));
  const versions = [...sharing].map(({ version }) => version).sort();
  const sharedCache = openCache<SessionTotals[]>(where, 'shared totals', hashText(settings + versions));
  const totals = [
    ...sessions.flatMap((session) => (sharing.has(session) ? [] : session.totals)),
    ...(sharing.size > 0 && !versions.includes(undefined) ? sharedCache.readOr(totalSharers) : totalSharers()),
  ];
  return {
    ...history,
    totals: totals.sort((a, b) => a.startedAt - b.startedAt || (a.id < b.id ? -1 : 1)),
    sightings: sessions.flatMap(({ sightings }) => sightings),
  };
}
