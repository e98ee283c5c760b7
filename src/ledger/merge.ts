import { sum } from '../system/statistics.js';
import { sumSizes } from '../tokens/size.js';
import { isBeforeMessages, type Ledger, type ResidentLoad } from './model.js';

export const MERGE_ABOVE = 160;
const KEEP_APART = 64;

/**
 * A hook that speaks on every prompt adds loads without end. Its old copies lie deep in the prefix and are
 * billed alike, so one load stands for them: billing time and the checkpoint then stop growing.
 */
export function mergeOldLoads(ledger: Ledger): void {
  if (ledger.resident.length <= ledger.mergeAbove) return;
  const bySource = new Map<string, ResidentLoad[]>();
  for (const load of ledger.resident.slice(0, -KEEP_APART)) {
    if (
      load.isAbandoned ||
      load.prefixEnd === undefined ||
      isBeforeMessages(load) ||
      load.placement === 'launch' ||
      load.parts
    )
      continue;
    const key = `${load.kind} ${load.evidence} ${load.name}`;
    bySource.set(key, [...(bySource.get(key) ?? []), load]);
  }
  const groups = [...bySource.values()].filter((loads) => loads.length > 1);
  const merged = groups.map((loads): ResidentLoad => {
    const { name, kind, evidence, at, offset, prefixEnd, prefixEnds } = loads.at(-1) as ResidentLoad;
    const size = sumSizes(loads.map((load) => load.size));
    const mergedCopies = sum(loads.map((load) => load.mergedCopies ?? 1));
    const place = { placement: 'conversation' as const, offset, prefixEnd, prefixEnds };
    return { name, kind, evidence, size, at, reason: 'merged', runs: [], mergedCopies, ...place };
  });
  const replaced = new Set(groups.flat());
  ledger.reshapes++;
  ledger.dropped.push(...replaced);
  ledger.resident = [...merged, ...ledger.resident.filter((load) => !replaced.has(load))];
  ledger.mergeAbove = Math.max(MERGE_ABOVE, ledger.resident.length + KEEP_APART);
}
