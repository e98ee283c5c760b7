// The sentences and columns that every report uses for a set of figures.
import type { Figures, PartFigures } from '../figures/figures.js';
import { divideCost } from '../ledger/spend.js';
import { about, formatCount, formatEstimate, formatPercent, formatUsd, UNKNOWN } from '../system/format-numbers.js';
import type { Column } from './document.js';

/** Of the whole cost, also where memory is known for only some of it. */
export const divideByWhole = (usd: number | null, whole: Pick<Figures, 'costUsd'>): number | null =>
  usd === null || whole.costUsd === null ? null : divideCost(usd, whole.costUsd);

/** Marks a figure as a floor where part of it is unknown. A floor of almost nothing says nothing, and shows as unknown. */
function markFloor(text: string, isPartial: boolean): string {
  if (!isPartial) return text;
  const saysNothing = text.startsWith('<') || !/[1-9]/.test(text);
  return saysNothing ? UNKNOWN : `≥${text.replace(/^~/, '')}`;
}

/** A floor is rounded down, to stay one. */
function formatShare({ costUsd, isPartial }: PartFigures, whole: Figures): string {
  const share = divideByWhole(costUsd, whole);
  const rounded = share && isPartial ? Math.floor(Math.round(share * 1000) / 10) / 100 : share;
  return markFloor(formatPercent(rounded), isPartial);
}

export const formatMemoryShare = (figures: Figures): string => formatShare(figures.memory, figures);

export const formatCarried = ({ memory }: Figures): string =>
  markFloor(formatEstimate(memory.carriedTokens), memory.isPartial);

export interface FigureColumn<Row = Figures> extends Column {
  format(row: Row): string;
}

export const FIGURE_COLUMNS = {
  requests: { title: 'Requests', isNumeric: true, dropOrder: 4, format: ({ requests }) => formatCount(requests) },
  cache: { title: 'Cache', isNumeric: true, dropOrder: 2, format: ({ cacheHitRate }) => formatPercent(cacheHitRate) },
  total: { title: 'Total cost', isNumeric: true, format: ({ costUsd }) => formatUsd(costUsd) },
  atStart: {
    title: 'At start',
    isNumeric: true,
    meaning: 'memory tokens at launch',
    format: ({ memory }) => formatEstimate(memory.launchTokens),
  },
  carried: { title: 'Carried', isNumeric: true, dropOrder: 1, meaning: 'over all requests', format: formatCarried },
  memory: {
    title: 'Memory',
    isNumeric: true,
    format: ({ memory }) => markFloor(formatUsd(memory.costUsd), memory.isPartial),
  },
  share: { title: 'Share', isNumeric: true, meaning: "memory's part of the cost", format: formatMemoryShare },
  extensions: {
    title: 'Extensions',
    isNumeric: true,
    dropOrder: 3,
    format: ({ extensions }) => markFloor(formatUsd(extensions.costUsd), extensions.isPartial),
  },
} satisfies Record<string, FigureColumn>;

export function describeMemoryCost(figures: Figures, whose: string): string {
  const { costUsd, isCostPartial, memory } = figures;
  const total = `${formatUsd(costUsd)} at list prices${isCostPartial ? ', partial' : ''}`;
  const share = formatMemoryShare(figures);
  if (costUsd === null) return `Memory's share of ${whose} cost is unknown: no model in it has a price`;
  if (share === UNKNOWN) return `Memory's share of ${whose} cost (${total}) is unknown`;
  const amount = memory.isPartial ? `at least ${share.slice(1)}` : about(share);
  return `Memory was ${amount} of ${whose} cost (${about(formatUsd(memory.costUsd))} of ${total})`;
}

function describeExtensionsCost(figures: Figures): string | undefined {
  const { costUsd, carriedTokens, isPartial } = figures.extensions;
  if (!carriedTokens) return undefined;
  const what = 'Extensions (skills, agents, MCP servers)';
  const share = formatShare(figures.extensions, figures);
  if (share === UNKNOWN)
    return `${what} carried ${isPartial ? 'at least ' : ''}${formatEstimate(carriedTokens)} tokens`;
  const amount = isPartial ? `${share.slice(1)} or more` : about(share);
  return `${what} took another ${amount} (${about(formatUsd(costUsd))})`;
}

function describeUnrecorded({ unrecorded }: Figures): string | undefined {
  if (!unrecorded) return 'Unrecorded requests, e.g. compaction, are unknown: Claude Code gave no total';
  if (unrecorded.costUsd === 0) return undefined;
  const { costUsd, memoryCostUsd, usage, isPartial } = unrecorded;
  const tokens = usage.uncached + usage.cacheRead + usage.cacheWrite + usage.output;
  const amount = costUsd === null ? `${formatCount(tokens)} tokens` : formatUsd(costUsd);
  const memory = memoryCostUsd === null ? '' : ` (memory ${about(formatUsd(memoryCostUsd))}, inferred)`;
  return `Unrecorded requests, e.g. compaction, added ${isPartial && !amount.startsWith('<') ? 'at least ' : ''}${amount}${memory}`;
}

/** What goes under the headline: the costs that are not memory's recorded cost. */
export const describeOtherCosts = (figures: Figures): string[] =>
  [describeExtensionsCost(figures), describeUnrecorded(figures)].filter((text) => text !== undefined);
