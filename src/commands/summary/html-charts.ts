// The cards of the HTML report that hold a chart.
import type { Summary } from '../../figures/summary.js';
import { describeLifetimes, describeLosses, listParts, tabulateCauses } from '../../output/bill-view.js';
import { numeric } from '../../output/document.js';
import { markFloor } from '../../output/figures-view.js';
import { shorten } from '../../output/fit-text.js';
import { rankChart, timeChart } from '../../output/html/charts.js';
import { card, foldedTable, legend, paragraph, renderTable } from '../../output/html/elements.js';
import { COLOURS, SERIES_COLOURS } from '../../output/html/style.js';
import { formatDate, type Labels } from '../../output/labels.js';
import { describeCuts, labelSource, tabulateSources } from '../../output/sources-view.js';
import { formatCount, formatEstimate, formatTokensShort, formatUsd } from '../../system/format-numbers.js';
import { plainText } from '../../system/plain-text.js';
import { tabulateDays } from './tables.js';
import type { LaunchTrend, ResidentTrend } from './trends.js';

const RANKED_SOURCES = 8;
const LABEL_COLUMNS = 42;

/** 2026-12-25 as "25 Dec". */
const formatShortDay = (day: string): string => formatDate(`${day}T12:00`).split(' ').slice(0, 2).join(' ');

export function renderPartsCard(summary: Summary): string {
  const { days, totals } = summary;
  if (!totals.costUsd) return '';
  const title = 'Where the money went, by day';
  const inOrder = days.toSorted((a, b) => (a.day < b.day ? -1 : 1));
  const parts = listParts(totals)
    .map((part, at) => ({ ...part, at }))
    .filter(({ usd }) => usd);
  const chart = timeChart({
    description: title,
    shape: 'bars',
    categories: inOrder.map(({ day }) => formatShortDay(day)),
    series: parts.map(({ at }) => inOrder.map((day) => listParts(day)[at]?.usd ?? null)),
    format: (usd) => `$${Number(usd.toFixed(2))}`,
  });
  const key = legend(
    parts.map(({ title: name, usd, isPartial = false }, at) => [
      SERIES_COLOURS[at] as string,
      `${name} ${markFloor(formatUsd(usd), isPartial)}`,
    ]),
  );
  return card(
    title,
    paragraph('Days with requests, at list prices.') + chart + key + foldedTable(tabulateDays(summary)),
  );
}

export function renderLossesCard({ totals }: Summary): string {
  const texts = [describeLosses(totals)?.replace('of that', 'of the cost'), describeLifetimes(totals)].filter(
    (text) => text !== undefined,
  );
  const [losses = '', lifetimes = ''] = texts.map((text) => paragraph(text));
  return totals.cacheLosses.count === 0
    ? ''
    : card('Lost caches', losses + renderTable(tabulateCauses(totals)) + lifetimes, true);
}

export function renderLaunchCard({ project, days, sources, splits }: LaunchTrend, labels: Labels): string {
  const title = `Memory at launch in ${labels.project(project)}`;
  const names = sources.map(({ name }) => (name === null ? 'others' : labels.source(name)));
  const marks = splits.map(({ day }) => ({ at: days.indexOf(day), colour: COLOURS.mark }));
  const chart = timeChart({
    description: title,
    shape: 'bars',
    categories: days.map(formatShortDay),
    series: sources.map(({ tokens }) => tokens),
    format: formatTokensShort,
    marks,
  });
  const table = {
    columns: [{ title: 'Day' }, ...numeric(...names), { title: '' }],
    rows: days.map((day, at) => [
      day,
      ...sources.map(({ tokens }) => formatEstimate(tokens[at] ?? null)),
      splits.some((split) => split.day === day) ? 'cut' : '',
    ]),
  };
  const explained = paragraph(
    `Tokens at the start of each day's last session.${splits.length > 0 ? ' A dashed line marks a trim or a split.' : ''}`,
  );
  return card(
    title,
    explained + chart + legend(names.map((name, at) => [SERIES_COLOURS[at] as string, name])) + foldedTable(table),
  );
}

export function renderSourcesCard({ totals }: Summary, labels: Labels): string {
  const { sources } = totals.memory;
  const isPriced = sources.some((source) => source.costShare !== null);
  const rows = sources.slice(0, RANKED_SOURCES).map((source) => ({
    label: `${isPriced ? formatUsd(source.costUsd) : formatEstimate(source.carriedTokens)} · ${shorten(plainText(labelSource(source, labels)), LABEL_COLUMNS, 'start')}`,
    value: isPriced ? (source.costUsd ?? 0) : source.carriedTokens,
  }));
  const cuts = describeCuts(totals, labels).map((text) => paragraph(text));
  const title = `Memory sources by ${isPriced ? 'cost' : 'carried tokens'}`;
  return rows.length === 0
    ? ''
    : card(title, rankChart(title, rows) + cuts.join('') + foldedTable(tabulateSources(totals, labels)));
}

export function renderResidentCard({ id, tokens, marks }: ResidentTrend): string {
  if (tokens.every((size) => size === null)) return '';
  const title = `Memory in the prompt in session ${id.slice(0, 8)}`;
  const lines = marks.map(({ request, cause }) => ({
    at: request - 1,
    colour: cause === 'compaction' ? COLOURS.mark : COLOURS.warning,
  }));
  const chart = timeChart({
    description: title,
    shape: 'steps',
    categories: tokens.map((_, at) => String(at + 1)),
    series: [tokens],
    format: formatTokensShort,
    marks: lines,
  });
  const causes = new Map(marks.map(({ request, cause }) => [request - 1, cause]));
  const rows = tokens.flatMap((size, at) =>
    size !== tokens[at - 1] || causes.has(at)
      ? [[formatCount(at + 1), formatEstimate(size), causes.get(at) ?? '']]
      : [],
  );
  const key = legend([
    [COLOURS.mark, 'compaction'],
    [COLOURS.warning, 'cache lost'],
  ]);
  return card(
    title,
    paragraph('Tokens, request by request. --session chooses another.') +
      chart +
      key +
      foldedTable({ columns: [...numeric('From request', 'Memory'), { title: 'After' }], rows }),
  );
}
