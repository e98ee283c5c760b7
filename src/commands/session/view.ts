import type { FourCosts } from '../../figures/four-costs.js';
import type { LoadDetail, Rebuild, SessionDetail } from '../../figures/session-detail.js';
import { describeReason } from '../../ledger/reasons.js';
import { type Document, heading, line, note, type Table, tabulate, warningsPanel } from '../../output/document.js';
import { describeMemoryCost, describeOtherCosts, FIGURE_COLUMNS } from '../../output/figures-view.js';
import { fourCostsPanel } from '../../output/four-costs-view.js';
import { createLabels, formatClock, formatDate, formatDay, type Labels } from '../../output/labels.js';
import { listCostliest } from '../../output/sources-view.js';
import { formatCount, formatEstimate, formatPercent, formatTokens, plural } from '../../system/format-numbers.js';
import { fromHome } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';

export interface SessionView {
  costs: FourCosts;
  warnings: string[];
  home: string;
  showsAll?: boolean;
}

const SHORT_LIST = { sources: 12, extensions: 6, loads: 25, subagents: 8, rebuilds: 8 };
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

const tabulateRebuilds = (detail: SessionDetail): Table =>
  tabulate<Rebuild>(detail.rebuilds, [
    { title: 'Cache lost', format: ({ at }) => formatTime(detail, at) },
    { title: 'Subagent', shrink: 'end', format: ({ thread }) => nameThread(detail, thread) },
    { title: 'Request', isNumeric: true, dropOrder: 1, format: ({ request }) => formatCount(request) },
    { title: 'Why', format: ({ cause }) => cause },
    { title: 'Rewritten', isNumeric: true, format: ({ writtenTokens }) => formatTokens(writtenTokens) },
    {
      title: 'Memory in it',
      isNumeric: true,
      format: ({ memoryTokens }) => (detail.memory.isPartial ? '' : formatEstimate(memoryTokens)),
    },
  ]);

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
      ...[describeMemoryCost(detail, 'its'), ...describeOtherCosts(detail)].map(line),
    ],
    ...listCostliest(detail, labels, {
      sources: getLimit('sources'),
      extensions: getLimit('extensions'),
      hint: '--all',
    }),
    shorten(tabulateLoads(detail, labels), getLimit('loads')),
    shorten(tabulateSubagents(detail), getLimit('subagents')),
    shorten(tabulateRebuilds(detail), getLimit('rebuilds')),
    fourCostsPanel(view.costs),
    warningsPanel(view.warnings),
  ];
}
