// The true counts that `scan --exact` was given, kept by the hash of their text.
import { join } from 'node:path';
import { describeCause } from '../system/errors.js';
import { readFields, stampFile } from '../system/files.js';
import { hashText } from '../system/hash.js';
import { asAmount, asFields, asList, type Fields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { writePrivate } from '../system/private-files.js';
import type { ExactCounts, ExactSize } from './estimate.js';
import { chooseTokenizer } from './size.js';

const FORMAT = 1;
/** Every hook reads the file, so only the newest counts are kept. */
const MAX_COUNTS = 1000;

export const exactCountsPath = (where: Locations): string => join(where.state, 'exact-counts.json');

/** Part of the stamp of any cache that holds sizes. */
export const stampExactCounts = (where: Locations): string => stampFile(exactCountsPath(where));

function parseCounts(stored: Fields): Map<string, ExactSize> {
  const entries = Object.entries(stored.format === FORMAT ? asFields(stored.counts) : {});
  return new Map(
    entries.map(([hash, value]) => {
      const [older, newer] = asList(value);
      return [hash, [asAmount(older) ?? null, asAmount(newer) ?? null]];
    }),
  );
}

export const readExactCounts = (where: Locations): ExactCounts => parseCounts(readFields(exactCountsPath(where)));

/** Stores these counts. Returns a warning when they cannot be stored. */
export function rememberExactCounts(
  where: Locations,
  model: string,
  counted: readonly { text: string; tokens: number }[],
): string | undefined {
  const path = exactCountsPath(where);
  const stored = readFields(path);
  const sizes = parseCounts(stored);
  for (const { text, tokens } of counted) {
    const hash = hashText(text);
    const [older, newer] = sizes.get(hash) ?? [null, null];
    // Deleting first moves the entry to the end, among the newest.
    sizes.delete(hash);
    sizes.set(hash, chooseTokenizer(model) === 0 ? [tokens, newer] : [older, tokens]);
  }
  if ((asAmount(stored.format) ?? 0) > FORMAT)
    return `${path} was written by a newer memtoll, so these counts are not kept. Upgrade memtoll.`;
  try {
    writePrivate(path, JSON.stringify({ format: FORMAT, counts: Object.fromEntries([...sizes].slice(-MAX_COUNTS)) }));
    return undefined;
  } catch (error) {
    return `Cannot write ${path} (${describeCause(error)}), so these counts are not kept. Check its permissions.`;
  }
}
