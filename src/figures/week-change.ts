import type { SessionRecord } from '../ledger/session.js';
import { KIND_TRAITS } from '../memory/source-kinds.js';
import { parseTariffModel } from '../pricing/look-up.js';
import { groupBy } from '../system/statistics.js';
import { DAY_MS, formatIsoDay } from '../system/time.js';
import { chooseTokenizer, type Size, type Tokenizer } from '../tokens/size.js';
import { isExcerpt, makeSourceKey } from './source-tally.js';

export const WEEK_MS = 7 * DAY_MS;

export interface Sighting {
  source: string;
  at: number;
  size: Size;
  tokenizer: Tokenizer;
}

/** The first and last copy of each source on each day. */
export function sightingsIn({ threads: [main] }: SessionRecord): Sighting[] {
  const loads =
    main?.loads.filter(
      (load) =>
        KIND_TRAITS[load.kind].isLoadedWhole && !isExcerpt(load) && load.evidence !== 'disk' && !load.mergedCopies,
    ) ?? [];
  return [...groupBy(loads, (load) => `${formatIsoDay(load.at)} ${makeSourceKey(load)}`).values()]
    .flatMap((copies) => copies.filter((_, at) => at === 0 || at === copies.length - 1))
    .map((load) => ({
      source: makeSourceKey(load),
      at: load.at,
      size: load.size,
      tokenizer: chooseTokenizer(parseTariffModel(main?.requests[load.runs[0]?.[0] ?? 0]?.tariff ?? '')),
    }));
}

/**
 * Each source's latest size before `until`, less its size a week earlier: its last copy before
 * then, or else its first copy since. A source seen only once has no entry.
 */
export function measureWeekChanges(sightings: readonly Sighting[], until: number): Map<string, number> {
  const changes = new Map<string, number>();
  for (const [source, all] of groupBy(
    sightings.filter(({ at }) => at < until),
    (sighting) => sighting.source,
  )) {
    all.sort((a, b) => a.at - b.at);
    const last = all.at(-1) as Sighting;
    const before = all.findLast(({ at }) => at <= until - WEEK_MS) ?? (all[0] as Sighting);
    if (before !== last) changes.set(source, last.size[last.tokenizer] - before.size[last.tokenizer]);
  }
  return changes;
}
