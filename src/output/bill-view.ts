// Where the money went, and what lost caches cost.

import { findCheaperLifetime } from '../figures/cache-tally.js';
import type { Figures, SourceFigures } from '../figures/figures.js';
import { sumCosts } from '../figures/source-tally.js';
import type { LossCause } from '../ledger/losses.js';
import { about, formatCount, formatEstimate, formatTokens, formatUsd, plural } from '../system/format-numbers.js';
import { bar, line, note, type Panel, type Table, tabulate, warningsPanel } from './document.js';
import { formatShare, markFloor } from './figures-view.js';
import { listCostColumns } from './sources-view.js';

export interface BillPart {
  title: string;
  usd: number | null;
  /** Some of it is unknown, and lies in another part. */
  isPartial?: boolean;
}

const BASE_TITLE = 'Claude Code itself';

/** Where Claude Code's own prompt could not be sized, it cannot be told from the conversation. */
export function listParts(figures: Figures): BillPart[] {
  const { memory, extensions, base, conversationUsd, outputUsd, feesUsd, costUsd } = figures;
  const restUsd = costUsd && costUsd - (sumCosts([memory, extensions]) ?? 0) - (outputUsd ?? 0) - (feesUsd ?? 0);
  return [
    { title: 'Memory', usd: memory.costUsd, isPartial: memory.isPartial },
    { title: 'Extensions', usd: extensions.costUsd, isPartial: extensions.isPartial },
    { title: BASE_TITLE, usd: base.costUsd, isPartial: base.isPartial && !memory.isPartial && !extensions.isPartial },
    conversationUsd === null ? { title: 'Other input', usd: restUsd } : { title: 'Conversation', usd: conversationUsd },
    { title: 'Output', usd: outputUsd },
    { title: 'Web searches', usd: feesUsd },
  ];
}

const BAR_COLUMNS = 20;

function tabulateParts(figures: Figures): Table {
  const parts = figures.costUsd ? listParts(figures).slice(0, figures.feesUsd ? undefined : -1) : [];
  // Memory and extensions that were not recorded are in the first request all the same.
  const hidden = figures.memory.isPartial ? 'memory' : figures.extensions.isPartial && 'extensions';
  const drawBar = ({ usd }: BillPart): string => bar(usd ?? 0, figures.costUsd ?? 0, BAR_COLUMNS);
  const remark = ({ title, usd }: BillPart): string =>
    title === BASE_TITLE && usd && hidden ? ` with unrecorded ${hidden}` : '';
  return tabulate<BillPart>(parts, [
    { title: '', format: ({ title }) => title },
    { title: '', isNumeric: true, format: ({ usd, isPartial = false }) => markFloor(formatUsd(usd), isPartial) },
    {
      title: '',
      isNumeric: true,
      format: ({ usd, isPartial = false }) => formatShare({ costUsd: usd, isPartial }, figures),
    },
    {
      title: '',
      shrink: 'end',
      format: (part) => drawBar(part) + remark(part),
    },
  ]);
}

const NAMED_CAUSES = 2;

export function describeLosses({ cacheLosses: { count, tokens, costUsd, causes } }: Figures): string | undefined {
  if (count === 0) return undefined;
  const named = causes
    .slice(0, NAMED_CAUSES)
    .map(
      ({ cause, ...each }) =>
        `${cause === 'unknown' ? 'cause unknown' : cause}${causes.length > 1 ? ` ${formatUsd(each.costUsd)}` : ''}`,
    );
  const more = causes.length > NAMED_CAUSES ? `, and ${causes.length - NAMED_CAUSES} more` : '';
  const amount = costUsd === null ? '' : ` and made up ${formatUsd(costUsd)} of that`;
  return `${plural(count, 'lost cache')} rewrote ${formatTokens(tokens)} tokens${amount}: ${named.join(', ')}${more}`;
}

export function billPanel(figures: Figures): Panel {
  const losses = describeLosses(figures);
  return [tabulateParts(figures), losses !== undefined && line(losses)];
}

const HOW_TO_AVOID: Record<LossCause, string> = {
  'cache expired': 'Before a long pause, finish the task or run /compact; after one, /clear is cheaper than going on.',
  'model switch': 'Choose the model when a session starts, or give the other model its work in a subagent.',
  'tools changed': 'Connect MCP servers and switch plugins on or off before a session, not during it.',
  'system prompt changed': 'Update Claude Code and change settings between sessions, not before resuming a long one.',
  'messages changed':
    'An earlier message was sent differently, as after a resume. Resume only the sessions that you need whole.',
  unknown: 'The API gave no reason. "memtoll session ID" shows when each loss happened.',
};

export const tabulateCauses = ({ cacheLosses }: Figures): Table =>
  tabulate(cacheLosses.causes, [
    { title: 'Cause', format: ({ cause }) => cause },
    { title: 'Lost', isNumeric: true, format: ({ count }) => formatCount(count) },
    { title: 'Tokens', isNumeric: true, format: ({ tokens }) => formatTokens(tokens) },
    { title: 'Cost', isNumeric: true, format: ({ costUsd }) => formatUsd(costUsd) },
    { title: 'What avoids it', shrink: 'wrap', format: ({ cause }) => HOW_TO_AVOID[cause] },
  ]);

export function describeLifetimes({ cacheLifetime: replay }: Figures): string | undefined {
  if (!replay) return undefined;
  const costs = `With your pauses, the main threads' input costs ${about(formatUsd(replay.as5mUsd))} under the 5-minute cache and ${about(formatUsd(replay.as1hUsd))} under the 1-hour one.`;
  const cheaper = findCheaperLifetime(replay);
  return cheaper
    ? `${costs} Set "promptCacheTtl": "${cheaper.lifetime}" in Claude Code's settings.`
    : `${costs} That is no reason to leave the ${replay.inUse === '1h' ? '1-hour' : '5-minute'} one.`;
}

export const tabulateBase = (figures: Figures, limit?: number): Table =>
  tabulate<SourceFigures>(figures.base.sources.slice(0, limit), [
    { title: BASE_TITLE, shrink: 'end', format: ({ name }) => name.replace(':', ' ') },
    { title: 'Size', isNumeric: true, format: ({ tokens }) => formatEstimate(tokens) },
    { title: 'Uses', isNumeric: true, format: ({ uses }) => (uses === undefined ? '' : formatCount(uses)) },
    ...listCostColumns(figures),
  ]);

/** What JSON says through its fields, and a screen must say in words. */
export const listUnknownParts = ({ base, unrecorded }: Figures): string[] =>
  [
    base.isPartial &&
      "In some sessions the size of Claude Code's own prompt is not known. It is counted with the conversation.",
    !unrecorded && 'Unrecorded requests, e.g. compaction, are unknown: Claude Code gave no total.',
  ].filter((text) => text !== false);

/** Caveats are the same every evening, so they take one line unless they are asked for. */
export function caveatsPanel(figures: Figures, warnings: readonly string[], explains: boolean = false): Panel {
  const caveats = [...warnings, ...listUnknownParts(figures)];
  if (explains || caveats.length === 0) return warningsPanel(caveats);
  return [note(`Some figures are estimates or too low (${plural(caveats.length, 'caveat')}): --explain says why`)];
}
