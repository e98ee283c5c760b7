// The sentences and columns that every report uses for a set of figures.
import type { Figures, PartFigures } from '../figures/figures.js';
import type { PluginCalls } from '../figures/summary.js';
import { divideCost } from '../ledger/spend.js';
import {
  about,
  formatCount,
  formatEstimate,
  formatPercent,
  formatUsd,
  plural,
  UNKNOWN,
} from '../system/format-numbers.js';
import type { Column } from './document.js';

/** Of the whole cost, also where memory is known for only some of it. */
export const divideByWhole = (usd: number | null, whole: Pick<Figures, 'costUsd'>): number | null =>
  usd === null || whole.costUsd === null ? null : divideCost(usd, whole.costUsd);

/** Marks a figure as a floor where part of it is unknown. A floor of almost nothing says nothing, and shows as unknown. */
export function markFloor(text: string, isPartial: boolean): string {
  if (!isPartial) return text;
  const saysNothing = text.startsWith('<') || !/[1-9]/.test(text);
  return saysNothing ? UNKNOWN : `≥${text.replace(/^~/, '')}`;
}

/** A lower bound is rounded down, so that it stays a lower bound. */
export function formatShare(
  { costUsd, isPartial }: Pick<PartFigures, 'costUsd' | 'isPartial'>,
  whole: Figures,
): string {
  const share = divideByWhole(costUsd, whole);
  const rounded = share && isPartial ? Math.floor(Math.round(share * 1000) / 10) / 100 : share;
  return markFloor(formatPercent(rounded), isPartial);
}

export const formatMemoryShare = (figures: Figures): string => formatShare(figures.memory, figures);

const formatCarried = ({ memory }: Figures): string =>
  markFloor(formatEstimate(memory.carriedTokens), memory.isPartial);

export interface FigureColumn<Row = Figures> extends Column {
  format(row: Row): string;
}

export const FIGURE_COLUMNS = {
  requests: { title: 'Requests', isNumeric: true, dropOrder: 4, format: ({ requests }) => formatCount(requests) },
  cache: { title: 'Cache', isNumeric: true, dropOrder: 5, format: ({ cacheHitRate }) => formatPercent(cacheHitRate) },
  total: { title: 'Cost', isNumeric: true, format: ({ costUsd }) => formatUsd(costUsd) },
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
  lost: {
    title: 'Lost caches',
    isNumeric: true,
    dropOrder: 2,
    format: ({ cacheLosses }) => (cacheLosses.count === 0 ? '' : formatUsd(cacheLosses.costUsd)),
  },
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

function describeUnrecorded({ unrecorded }: Figures): string[] {
  if (!unrecorded || unrecorded.costUsd === 0) return [];
  const { costUsd, memoryCostUsd, usage, isPartial } = unrecorded;
  const tokens = usage.uncached + usage.cacheRead + usage.cacheWrite + usage.output;
  const amount = costUsd === null ? `${formatCount(tokens)} tokens` : formatUsd(costUsd);
  const memory = memoryCostUsd === null ? '' : ` (memory ${about(formatUsd(memoryCostUsd))}, inferred)`;
  return [
    `Unrecorded requests, e.g. compaction, added ${isPartial && !amount.startsWith('<') ? '≥' : ''}${amount}${memory}`,
  ];
}

function describePluginCalls({ name, calls, costUsd, isPartial }: PluginCalls): string {
  const floor = isPartial ? '≥' : '';
  const cost = costUsd === null ? 'cost unknown' : floor + formatUsd(costUsd);
  return `${name} (${calls === null ? 'calls and ' : `${floor}${plural(calls, 'call')}, `}${cost})`;
}

/** What goes under the headline: the costs that come on top of it. */
export const describeOtherCosts = (figures: Figures, pluginCalls: readonly PluginCalls[] = []): string[] => [
  ...(pluginCalls.length > 0
    ? [`Memory plugins' own model calls come on top: ${pluginCalls.map(describePluginCalls).join(', ')}`]
    : []),
  ...describeUnrecorded(figures),
];
