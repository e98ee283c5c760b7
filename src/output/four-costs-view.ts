import type { FourCosts } from '../figures/four-costs.js';
import { about, formatDuration, formatEstimate, formatUsd, plural } from '../system/format-numbers.js';
import { DAY_MS, formatClock } from '../system/time.js';
import type { Panel, Table } from './document.js';
import { formatDate } from './labels.js';

/** The clauses of one row. One with nothing to report is `false`, and a row of those is left out. */
type Clauses = (string | false)[];

const formatAge = (ms: number): string => plural(Math.floor(ms / DAY_MS), 'day');
const formatTaken = (ms: number | null): string => (ms === null ? ' (not timed)' : ` took ${formatDuration(ms)}`);

const describeTokens = ({ carriedTokens, costUsd, isPartial }: FourCosts['tokens']): Clauses => [
  Boolean(carriedTokens) && `${isPartial ? 'at least ' : ''}${formatEstimate(carriedTokens)} over all requests`,
  Boolean(costUsd) && `${about(formatUsd(costUsd))} at list prices`,
];

const describeRetrieval = (retrieval: FourCosts['retrieval']): Clauses => [
  retrieval.roundTrips > 0 &&
    `${plural(retrieval.roundTrips, 'request')} made only to fetch memory${formatTaken(retrieval.roundTripMs)}`,
  retrieval.fetches > 0 && `${plural(retrieval.fetches, 'read')} of memory${formatTaken(retrieval.toolMs)}`,
  retrieval.hookRuns > 0 && `${plural(retrieval.hookRuns, 'hook run')}${formatTaken(retrieval.hookMs)}`,
];

const describeWriting = ({ writes, outputTokens, wallMs }: FourCosts['saving']): Clauses => [
  writes > 0 &&
    `${plural(writes, 'write')} to memory took ${formatDuration(wallMs)} and ${formatEstimate(outputTokens)} output tokens`,
];

const describeUpkeep = ({ edits, filesEdited, oldestAgeMs }: FourCosts['maintenance']): Clauses => [
  edits > 0 && `${plural(edits, 'edit')} to ${plural(filesEdited, 'file')}`,
  oldestAgeMs !== null && oldestAgeMs >= DAY_MS && `the oldest file was last changed ${formatAge(oldestAgeMs)} ago`,
];

const describeTextShown = ({ starts, standingTokens, recalls, recallTokens }: FourCosts['exposure']): Clauses => [
  Boolean(standingTokens) &&
    `${formatEstimate(standingTokens)} tokens at launch${starts > 1 ? `, in each of ${plural(starts, 'session')}` : ''}`,
  recalls > 0 && `${formatEstimate(recallTokens)} tokens loaded later, in ${plural(recalls, 'piece')}`,
];

function describeQuota(quota: FourCosts['quota']): Clauses {
  if (!quota) return [];
  const { first, last } = quota;
  const describeSpan = (label: string, from?: number, to?: number): string | false =>
    from !== undefined && to !== undefined && `${label} ${Math.round(from)}% to ${Math.round(to)}%`;
  const [from, to] = [first, last].map(({ at }) => `${formatDate(at)} ${formatClock(at)}`);
  return [
    describeSpan('5-hour', first.fiveHourPercent, last.fiveHourPercent),
    describeSpan('7-day', first.sevenDayPercent, last.sevenDayPercent),
    `seen from ${from} to ${to}, for all your use and not memory alone`,
  ];
}

export function tabulateFourCosts(costs: FourCosts): Table {
  const rows: [string, Clauses][] = [
    ['Tokens', describeTokens(costs.tokens)],
    ['Waiting', describeRetrieval(costs.retrieval)],
    ['Writing', describeWriting(costs.saving)],
    ['Upkeep', describeUpkeep(costs.maintenance)],
    ['Text shown', describeTextShown(costs.exposure)],
    ['Plan quota', describeQuota(costs.quota)],
  ];
  return {
    columns: [{ title: 'Cost' }, { title: 'Amount', shrink: 'wrap' }],
    rows: rows.map(([name, clauses]) => [name, clauses.filter(Boolean).join('; ')]).filter(([, amount]) => amount),
  };
}

export const fourCostsPanel = (costs: FourCosts): Panel => [tabulateFourCosts(costs)];
