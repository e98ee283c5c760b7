export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const sumLengths = (texts: readonly string[]): number => sum(texts.map((text) => text.length));

/** Adds what is known. The result is `null` only when both are. */
export const addKnown = (total: number | null, more: number | null): number | null =>
  more === null ? total : (total ?? 0) + more;

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length === 0
    ? null
    : ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

export interface Spread {
  median: number;
  min: number;
  max: number;
}

export function measureSpread(values: readonly number[]): Spread | null {
  const middle = median(values);
  return middle === null ? null : { median: middle, min: Math.min(...values), max: Math.max(...values) };
}

const Z_95 = 1.96;

/** The Wilson 95% interval of a proportion, which stays sensible near 0, near 1 and on few trials. */
export function confidenceInterval(hits: number, trials: number): [low: number, high: number] {
  const spread = Z_95 * Math.sqrt((hits * (trials - hits)) / trials + Z_95 ** 2 / 4);
  const centre = hits + Z_95 ** 2 / 2;
  return [Math.max(0, (centre - spread) / (trials + Z_95 ** 2)), Math.min(1, (centre + spread) / (trials + Z_95 ** 2))];
}

export function groupBy<Item, Key>(items: readonly Item[], getKey: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
