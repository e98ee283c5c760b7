import { addKnown, sum } from '../system/statistics.js';
import { makeSourceKey, type SourceTally, tellsSizeBetter } from './source-tally.js';

function merge(sources: readonly SourceTally[]): SourceTally[] {
  const merged = new Map<string, SourceTally>();
  for (const more of sources) {
    const known = merged.get(makeSourceKey(more));
    const total = known && {
      ...(tellsSizeBetter(more, known) ? more : known),
      copies: {
        read: known.copies.read + more.copies.read,
        written: known.copies.written + more.copies.written,
        uncached: known.copies.uncached + more.copies.uncached,
      },
      carriedTokens: known.carriedTokens + more.carriedTokens,
      costUsd: addKnown(known.costUsd, more.costUsd),
      origin: known.origin ?? more.origin,
    };
    merged.set(makeSourceKey(more), total ?? more);
  }
  return [...merged.values()];
}

/** A listing's entries were all billed alike, so they share its cost by their sizes. */
const splitListing = ({ parts, ...whole }: SourceTally): SourceTally[] =>
  parts?.map(([name, tokens, origin]) => ({
    ...whole,
    name,
    tokens,
    origin,
    carriedTokens: tokens * sum(Object.values(whole.copies)),
    costUsd: whole.costUsd && (whole.costUsd * tokens) / whole.tokens,
  })) ?? [whole];

/** One entry for each source, with the size and evidence of its latest copy. */
export const mergeSources = (sources: readonly SourceTally[]): SourceTally[] =>
  merge(merge(sources).flatMap(splitListing));
