import type { FourCosts } from '../../figures/four-costs.js';
import type { LoadDetail, Rebuild, SessionDetail } from '../../figures/session-detail.js';
import { sumCosts } from '../../figures/source-tally.js';
import { describeReason } from '../../ledger/reasons.js';
import { billPanel, caveatsPanel, tabulateBase } from '../../output/bill-view.js';
import { type Document, heading, line, note, type Table, tabulate, warningsPanel } from '../../output/document.js';
import { describeMemoryCost, describeOtherCosts, FIGURE_COLUMNS } from '../../output/figures-view.js';
import { fourCostsPanel } from '../../output/four-costs-view.js';
import { createLabels, formatDate, formatDay, type Labels } from '../../output/labels.js';
import { listCostliest } from '../../output/sources-view.js';
import {
  formatCount,
  formatEstimate,
  formatPercent,
  formatTokens,
  formatUsd,
  plural,
} from '../../system/format-numbers.js';
import { fromHome } from '../../system/paths.js';
import { groupBy, sum } from '../../system/statistics.js';
import { formatClock } from '../../system/time.js';

export interface SessionView {
  costs: FourCosts;
  problems: string[];
  caveats: string[];
  explains?: boolean;
  home: string;
  showsAll?: boolean;
}

const SHORT_LIST = { sources: 12, extensions: 6, loads: 25, subagents: 8, losses: 8, base: 4 };
const EVIDENCE_NOTES = { transcript: '', hook: ' (hook log)', disk: ' (sized from disk)' };

/** A subagent goes by its type. The main thread needs no name. */
const nameThread = ({ subagents }: SessionDetail, id: string): string =>
  id === 'main' ? '' : (subagents.find((agent) => agent.id === id)?.agentType ?? 'subagent');

/** With its date, if that is not the day on which the session began. */
const formatTime = ({ startedAt }: SessionDetail, at: string): string =>
  formatDate(at) === formatDate(startedAt) ? formatClock(at) : `${formatDate(at)} ${formatClock(at)}`;

/** A source that loaded several times for one reason has one row, at its first time. */
function tabulateLoads(detail: SessionDetail, labels: Labels): Table {
  const loads = [...detail.loads, ...detail.extensionLoads.filter(({ kind }) => kind === 'body')];
  const groups = groupBy(
    loads.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    ({ thread, name, kind, reason, via, tokens }) =>
      [nameThread(detail, thread), name, reason, via, kind === 'hook' || tokens].join(),
  );
  const describeWhy = (first: LoadDetail, group: readonly LoadDetail[]): string => {
    const thread = nameThread(detail, first.thread);
    const repeats = group.filter((load) => load.isRepeat).length;
    const times =
      group.length > 1 ? `, ${group.length} times${repeats > 0 ? ` (${plural(repeats, 'repeat')})` : ''}` : '';
    const why = first.kind === 'hook' ? `ran${times.slice(1)}` : describeReason(first) + times;
    return `${thread && `${thread}: `}${why}${EVIDENCE_NOTES[first.evidence]}`;
  };
  return tabulate(
    [...groups.values()].map((group) => ({ first: group[0] as LoadDetail, group })),
    [
      { title: 'Loaded', format: ({ first }) => formatTime(detail, first.at) },
      { title: 'Source', shrink: 'start', format: ({ first }) => labels.source(first.name) },
      { title: 'Size', isNumeric: true, format: ({ first }) => formatEstimate(first.tokens) },
      { title: 'Why', shrink: 'wrap', format: ({ first, group }) => describeWhy(first, group) },
    ],
  );
}

function tabulateSubagents({ subagents }: SessionDetail): Table {
  const { requests, total, atStart, carried, share, cache } = FIGURE_COLUMNS;
  return tabulate<SessionDetail['subagents'][number]>(subagents, [
    { title: 'Subagent', shrink: 'end', format: ({ id }) => id.slice(0, 8) },
    { title: 'Type', shrink: 'end', format: ({ agentType }) => agentType ?? '' },
    requests,
    total,
    atStart,
    carried,
    share,
    cache,
  ]);
}

const tabulateLosses = (detail: SessionDetail): Table =>
  tabulate<Rebuild>(
    detail.rebuilds
      .filter(({ lostTokens }) => lostTokens > 0)
      .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.lostTokens - a.lostTokens),
    [
      { title: 'Cache lost', format: ({ at }) => formatTime(detail, at) },
      { title: 'Subagent', shrink: 'end', format: ({ thread }) => nameThread(detail, thread) },
      { title: 'Request', isNumeric: true, dropOrder: 2, format: ({ request }) => formatCount(request) },
      { title: 'Why', format: ({ cause }) => cause },
      { title: 'Tokens', isNumeric: true, format: ({ lostTokens }) => formatTokens(lostTokens) },
      { title: 'Cost', isNumeric: true, format: ({ costUsd }) => formatUsd(costUsd) },
      {
        title: 'Memory in it',
        isNumeric: true,
        dropOrder: 1,
        format: ({ memoryTokens }) => (detail.memory.isPartial ? '' : formatEstimate(memoryTokens)),
      },
    ],
  );

/** Each request pays for the whole prompt again, so its size and their number explain most of a session's cost. */
function explainCost({ costUsd, requests, promptTokens: { first, largest }, subagents }: SessionDetail): string {
  const own = requests - sum(subagents.map((agent) => agent.requests));
  const size =
    largest > first * 1.1
      ? `that grew from ${formatTokens(first)} to ${formatTokens(largest)}`
      : `of ${formatTokens(largest)}`;
  const causes = [
    largest > 0 && `${plural(own, 'request')} carried a prompt ${size} tokens`,
    subagents.length > 0 && `${plural(subagents.length, 'subagent')} took ${formatUsd(sumCosts(subagents))}`,
  ].filter(Boolean);
  return `${costUsd === null ? 'Its cost is unknown' : `It cost ${formatUsd(costUsd)}`}${causes.length > 0 ? `: ${causes.join(', and ')}` : ''}`;
}

export function sessionDocument(detail: SessionDetail, view: SessionView): Document {
  const labels = createLabels([detail.project], view.home);
  const getLimit = (list: keyof typeof SHORT_LIST): number =>
    view.showsAll ? Number.POSITIVE_INFINITY : SHORT_LIST[list];
  const shorten = ({ columns, rows }: Table, limit: number): Document[number] => [
    { columns, rows: rows.slice(0, limit) },
    rows.length > limit && note(`and ${formatCount(rows.length - limit)} more: --all lists all`),
  ];
  const facts = [
    fromHome(detail.project, view.home),
    `${formatDay(detail.startedAt)} ${formatClock(detail.startedAt)}`,
    plural(detail.requests, 'request'),
    `cache ${formatPercent(detail.cacheHitRate)}`,
  ];
  return [
    [
      heading(`Session ${detail.id}${detail.title ? ` · ${detail.title}` : ''}`),
      line(facts.join(' · ')),
      ...[explainCost(detail), describeMemoryCost(detail, 'its'), ...describeOtherCosts(detail)].map(line),
    ],
    billPanel(detail),
    shorten(tabulateLosses(detail), getLimit('losses')),
    ...listCostliest(detail, labels, {
      sources: getLimit('sources'),
      extensions: getLimit('extensions'),
      hint: '--all',
    }),
    shorten(tabulateBase(detail), getLimit('base')),
    shorten(tabulateLoads(detail, labels), getLimit('loads')),
    shorten(tabulateSubagents(detail), getLimit('subagents')),
    fourCostsPanel(view.costs),
    [...warningsPanel(view.problems), ...caveatsPanel(detail, view.caveats, view.explains)],
  ];
}
