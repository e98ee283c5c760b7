/** Tokens by how they are billed. */
export interface Usage {
  uncached: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  output: number;
  /** Web searches, which have a fee of their own. Absent when there was none. */
  searches?: number;
}

export const noUsage = (): Usage => ({ uncached: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 });

export const writtenTokens = (usage: Usage): number => usage.cacheWrite5m + usage.cacheWrite1h;
export const promptTokens = (usage: Usage): number => usage.uncached + usage.cacheRead + writtenTokens(usage);
export const allTokens = (usage: Usage): number => promptTokens(usage) + usage.output;

export function addUsage(total: Usage, more: Usage): Usage {
  total.uncached += more.uncached;
  total.cacheRead += more.cacheRead;
  total.cacheWrite5m += more.cacheWrite5m;
  total.cacheWrite1h += more.cacheWrite1h;
  total.output += more.output;
  if (more.searches) total.searches = (total.searches ?? 0) + more.searches;
  return total;
}

export const sumUsage = (parts: readonly { usage: Usage }[]): Usage =>
  parts.reduce((total, { usage }) => addUsage(total, usage), noUsage());

/** Rows of one reply can carry partial counts, so the largest of each is the true one. */
export function largestUsage(one: Usage, other: Usage): Usage {
  const writer = writtenTokens(other) > writtenTokens(one) ? other : one;
  return {
    uncached: Math.max(one.uncached, other.uncached),
    cacheRead: Math.max(one.cacheRead, other.cacheRead),
    cacheWrite5m: writer.cacheWrite5m,
    cacheWrite1h: writer.cacheWrite1h,
    output: Math.max(one.output, other.output),
    searches: Math.max(one.searches ?? 0, other.searches ?? 0) || undefined,
  };
}

export const cacheHitRate = (usage: Usage): number | null =>
  promptTokens(usage) > 0 ? usage.cacheRead / promptTokens(usage) : null;

/** The share of a request's cache writes that were made for an hour. */
export const hourShare = (usage: Usage): number =>
  usage.cacheWrite1h > 0 ? usage.cacheWrite1h / writtenTokens(usage) : 0;
