import type { Billing } from '../ledger/model.js';
import { divideCost } from '../ledger/spend.js';
import type { Evidence, Kind, SourceGroup } from '../memory/source-kinds.js';
import { cacheHitRate, sumUsage, type Usage, writtenTokens } from '../pricing/usage.js';
import { memoize } from '../system/memoize.js';
import { addKnown, median, sum } from '../system/statistics.js';
import { addLifetime, type CacheLifetime, type CacheLosses, groupLosses } from './cache-tally.js';
import { mergeSources } from './merge-sources.js';
import { sumCosts } from './source-tally.js';
import type { Tally } from './tally.js';

export interface SourceFigures {
  /** A file's absolute path, or a prefix and a name, as in `hook:<Event>`, `mcp:<server>` or `skill:<name>`. */
  name: string;
  kind: Kind;
  evidence: Evidence;
  /** Its latest copy. */
  tokens: number;
  copies: Record<Billing, number>;
  carriedTokens: number;
  costUsd: number | null;
  costShare: number | null;
  /** Present when the client cut it short; `null` when it did not say by how much. */
  cutLines?: number | null;
  /** In a summary's totals: its size now against seven days before. */
  weekChangeTokens?: number | null;
  /** Of an extension: `built-in`, `user`, `project` or `plugin:<name>`, where known. */
  origin?: string;
  /** Of an extension or a tool: how often it was used. A listing and its body give the same count. */
  uses?: number;
}

/** The figures of memory, of extensions, or of Claude Code's own prompt and tools. */
export interface PartFigures {
  /** Over several sessions, the median. */
  launchTokens: number | null;
  carriedTokens: number | null;
  costUsd: number | null;
  /** Of the cost of the sessions in which any of it is known. */
  costShare: number | null;
  /** In some session, what loaded at launch is unknown, or an extension could not be sized. */
  isPartial: boolean;
  sources: SourceFigures[];
}

export interface UsageFigures {
  uncached: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** `null` is unknown, never zero. */
export interface Figures {
  requests: number;
  usage: UsageFigures;
  costUsd: number | null;
  /** Some requests have no price, and are left out of every cost and share. */
  isCostPartial: boolean;
  cacheHitRate: number | null;
  memory: PartFigures;
  /** Skills, agents, output styles and servers that hold no memory. Nothing is both here and in `memory`. */
  extensions: PartFigures;
  /** Claude Code's own prompt and tools. */
  base: PartFigures;
  /** The rest of the input. With the cost of the three parts above and the two below, it adds up to `costUsd`. */
  conversationUsd: number | null;
  outputUsd: number | null;
  /** For web searches. */
  feesUsd: number | null;
  cacheLosses: CacheLosses;
  cacheLifetime: CacheLifetime | null;
  /** Requests without a transcript row, which no other figure counts. `null` when the client's total is not known. */
  unrecorded: {
    usage: UsageFigures;
    costUsd: number | null;
    /** Inferred. */
    memoryCostUsd: number | null;
    /** The client's total is not known for some session. */
    isPartial: boolean;
  } | null;
}

const describeUsage = (usage: Usage): UsageFigures => ({
  uncached: usage.uncached,
  cacheRead: usage.cacheRead,
  cacheWrite: writtenTokens(usage),
  output: usage.output,
});

export const compareByCost = (
  a: Pick<SourceFigures, 'costUsd' | 'carriedTokens'>,
  b: Pick<SourceFigures, 'costUsd' | 'carriedTokens'>,
): number => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.carriedTokens - a.carriedTokens;

const divideKnown = (usd: number | null, wholeUsd: number | null): number | null =>
  usd === null || wholeUsd === null ? null : divideCost(usd, wholeUsd);

function listSources(tallies: readonly Tally[], group: SourceGroup, wholeUsd: number | null): SourceFigures[] {
  const uses = new Map<string, number>();
  for (const [name, count] of tallies.flatMap((tally) => Object.entries(tally.uses)))
    uses.set(name, (uses.get(name) ?? 0) + count);
  return mergeSources(tallies.flatMap((tally) => tally[group].sources))
    .map(({ lastAt: _at, isExcerpt: _isExcerpt, ...source }) => ({
      ...source,
      costShare: divideKnown(source.costUsd, wholeUsd),
      uses: group === 'memory' || source.kind === 'system' ? undefined : (uses.get(source.name) ?? 0),
    }))
    .sort(compareByCost);
}

function sumPart(tallies: readonly Tally[], group: SourceGroup): PartFigures {
  const known = tallies.filter(({ [group]: part }) => part.isComplete || part.sources.length > 0);
  // Days on which no prompt was reported have no known cost of memory, so no share is taken of them.
  const wholeUsd = sumCosts(known.filter((tally) => tally.unmeteredRequests < tally.requests));
  const sources = known.flatMap((tally) => tally[group].sources);
  const costUsd = wholeUsd === null ? null : Math.min(wholeUsd, sumCosts(sources) ?? 0);
  const launches = new Map(tallies.map((tally) => [tally.session, tally[group].launchTokens]));
  const listOnce = memoize<void, SourceFigures[]>(() => listSources(tallies, group, wholeUsd));
  return {
    launchTokens: median([...launches.values()].filter((tokens) => tokens !== null)),
    carriedTokens: known.length === 0 ? null : sum(sources.map((each) => each.carriedTokens)),
    costUsd,
    costShare: divideKnown(costUsd, wholeUsd),
    isPartial: !tallies.every((tally) => tally[group].isComplete),
    // Listing them is most of the work, so it waits until someone asks.
    get sources() {
      return listOnce();
    },
  };
}

function sumUnrecorded(tallies: readonly Tally[]): Figures['unrecorded'] {
  const known = tallies.flatMap((tally) => tally.unrecorded ?? []);
  if (known.length === 0) return null;
  // A session with no such request costs 0, which must not hide that the others' cost is unknown.
  const spent = known.filter(({ costUsd }) => costUsd !== 0);
  const start = spent.length === 0 ? 0 : null;
  return {
    usage: describeUsage(sumUsage(known)),
    costUsd: spent.map((each) => each.costUsd).reduce(addKnown, start),
    memoryCostUsd: spent.map((each) => each.memoryCostUsd).reduce(addKnown, start),
    isPartial: known.length < tallies.length || known.some((each) => each.isPartial),
  };
}

export function sumFigures(tallies: readonly Tally[]): Figures {
  const usage = sumUsage(tallies);
  const costUsd = tallies.length === 0 ? 0 : sumCosts(tallies);
  const [memory, extensions, base] = [
    sumPart(tallies, 'memory'),
    sumPart(tallies, 'extensions'),
    sumPart(tallies, 'base'),
  ];
  const outputUsd = costUsd === null ? null : sum(tallies.map((tally) => tally.outputUsd));
  const feesUsd = costUsd && tallies.map((tally) => tally.feesUsd).reduce(addKnown, null);
  const namedUsd = (sumCosts([memory, extensions, base]) ?? 0) + (outputUsd ?? 0) + (feesUsd ?? 0);
  return {
    requests: sum(tallies.map((tally) => tally.requests)),
    usage: describeUsage(usage),
    costUsd,
    isCostPartial: tallies.some((tally) => tally.unpricedModels.length > 0),
    cacheHitRate: cacheHitRate(usage),
    memory,
    extensions,
    base,
    // Without the size of Claude Code's own prompt, the conversation cannot be told from it.
    conversationUsd: costUsd && (base.costUsd === null ? null : Math.max(0, costUsd - namedUsd)),
    outputUsd,
    feesUsd,
    cacheLosses: groupLosses(tallies.flatMap((tally) => tally.losses)),
    cacheLifetime:
      tallies.flatMap((tally) => tally.lifetime ?? []).reduce<CacheLifetime | undefined>(addLifetime, undefined) ??
      null,
    unrecorded: sumUnrecorded(tallies),
  };
}
