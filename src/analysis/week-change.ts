import type { Kind } from '../ledger/model.js';
import type { SessionRecord } from '../ledger/session.js';
import { modelOf } from '../pricing/look-up.js';
import { DAY_MS } from '../text/time.js';
import { type Size, type Tokenizer, tokenizerOf } from '../tokens/size.js';
import { sourceKey } from './tally.js';

export const WEEK_MS = 7 * DAY_MS;

/** The size of anything else depends on what was asked for, not on how it grew. */
const LOADED_WHOLE: readonly Kind[] = ['instructions', 'index', 'scoped', 'hook'];

interface Sighting {
  at: number;
  size: Size;
  tokenizer: Tokenizer;
}

/**
 * Each source's latest size before `until`, less its size a week earlier: its last copy before
 * then, or else its first copy since. A source seen only once has no entry.
 */
export function weekChanges(records: readonly SessionRecord[], until: number): Map<string, number> {
  const weekAgo = until - WEEK_MS;
  const seen = new Map<string, { before?: Sighting; first: Sighting; last: Sighting }>();
  for (const thread of records.flatMap((record) => record.threads.slice(0, 1))) {
    for (const load of thread.loads) {
      if (load.at >= until || load.evidence === 'disk' || load.mergedCopies || !LOADED_WHOLE.includes(load.kind))
        continue;
      const sighting = {
        at: load.at,
        size: load.size,
        tokenizer: tokenizerOf(modelOf(thread.requests[load.runs[0]?.[0] ?? 0]?.tariff ?? '')),
      };
      const history = seen.get(sourceKey(load)) ?? { first: sighting, last: sighting };
      if (sighting.at < history.first.at) history.first = sighting;
      if (sighting.at > history.last.at) history.last = sighting;
      if (sighting.at <= weekAgo && sighting.at >= (history.before?.at ?? 0)) history.before = sighting;
      seen.set(sourceKey(load), history);
    }
  }
  const changes = new Map<string, number>();
  for (const [key, { first, last, before = first }] of seen) {
    if (before !== last) changes.set(key, last.size[last.tokenizer] - before.size[last.tokenizer]);
  }
  return changes;
}
