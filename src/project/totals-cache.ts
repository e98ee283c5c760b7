// Each session's totals, cached by the week in which it ended, so that a report reads only its own weeks.

import type { SessionTotals } from '../figures/session-totals.js';
import type { SourcePart, SourceTally } from '../figures/source-tally.js';
import { type Sighting, WEEK_MS } from '../figures/week-change.js';
import type { SessionEntry, Span } from '../history/session-entry.js';
import { type CacheEntry, openCache } from '../system/cache.js';
import type { Locations } from '../system/locations.js';
import { memoize } from '../system/memoize.js';

/** A session taken by itself, as if no other held any of its requests. */
export interface CachedSession {
  version?: string;
  totals: SessionTotals[];
  sightings: Sighting[];
  requestHashes: number[];
}

type Week = Map<string, CachedSession>;

const listSources = (week: Week): SourceTally[] =>
  [...week.values()].flatMap(({ totals }) =>
    totals.flatMap(({ tallies }) =>
      tallies.flatMap(({ extensions, base }) => [...extensions.sources, ...base.sources]),
    ),
  );

export interface TotalsCache {
  /** `compute` is called unless the cache has this version of the session. */
  readOr(entry: SessionEntry, compute: () => CachedSession | undefined): CachedSession | undefined;
  save(): void;
}

/** Most sessions have the same listings, which are long. A week's file holds the entries of each only once. */
export function openTotalsCache(where: Locations, stamp: string): TotalsCache {
  const openFile = (
    week: number,
  ): CacheEntry<{ sessions: [string, CachedSession][]; parts: [string, SourcePart[]?][] }> =>
    openCache(where, `totals of week ${week}`, stamp);
  const readWeek = memoize((number: number): Week => {
    const saved = openFile(number).read();
    const [week, parts] = [new Map(saved?.sessions), new Map(saved?.parts as [string, SourcePart[]][])];
    for (const source of listSources(week)) source.parts = parts.get(source.name);
    return week;
  });
  const findWeek = ({ lastAt }: Span): number => Math.floor(lastAt / WEEK_MS);
  const changed = new Set<number>();
  return {
    readOr(entry, compute) {
      const saved = entry.span?.version ? readWeek(findWeek(entry.span)).get(entry.id) : undefined;
      if (saved && saved.version === entry.span?.version) return saved;
      const fresh = compute();
      if (fresh?.version && entry.span) {
        readWeek(findWeek(entry.span)).set(entry.id, fresh);
        changed.add(findWeek(entry.span));
      }
      return fresh;
    },
    save() {
      for (const number of changed) {
        const week = readWeek(number);
        const listings = listSources(week).filter((source) => source.parts);
        const parts = new Map(listings.map((source) => [source.name, source.parts]));
        for (const source of listings) source.parts = undefined;
        openFile(number).write({ sessions: [...week], parts: [...parts] });
        for (const source of listings) source.parts = parts.get(source.name);
      }
    },
  };
}
