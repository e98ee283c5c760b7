// Each session's totals, cached by the week in which it ended, so that a report reads only its own weeks.
import type { SessionTotals } from '../figures/session-totals.js';
import { type Sighting, WEEK_MS } from '../figures/week-change.js';
import type { CachedSpan } from '../history/session-entry.js';
import { type CacheEntry, openCache } from '../system/cache.js';
import type { Locations } from '../system/locations.js';
import { memoize } from '../system/memoize.js';

/** A session taken by itself, as if no other held any of its requests. */
export interface LoneTotals {
  totals: SessionTotals[];
  sightings: Sighting[];
  requestHashes: number[];
}

type Saved = LoneTotals & { version: string };

export interface TotalsCache {
  get(id: string, outline: CachedSpan): LoneTotals | undefined;
  set(id: string, outline: CachedSpan, totals: LoneTotals): void;
  save(): void;
}

interface Week {
  file: CacheEntry<[id: string, Saved][]>;
  sessions: Map<string, Saved>;
}

/** `name` tells totals that list their extensions from those that do not. */
export function openTotalsCache(where: Locations, name: string, stamp: string): TotalsCache {
  const readWeek = memoize((week: number): Week => {
    const file: Week['file'] = openCache(where, `${name} of week ${week}`, stamp);
    return { file, sessions: new Map(file.read()) };
  });
  const findWeek = ({ lastAt }: CachedSpan): Week => readWeek(Math.floor(lastAt / WEEK_MS));
  const changed = new Set<Week>();
  return {
    get(id, outline) {
      const saved = findWeek(outline).sessions.get(id);
      return saved?.version === outline.version ? saved : undefined;
    },
    set(id, outline, totals) {
      findWeek(outline).sessions.set(id, { ...totals, version: outline.version });
      changed.add(findWeek(outline));
    },
    save() {
      for (const { file, sessions } of changed) file.write([...sessions]);
    },
  };
}
