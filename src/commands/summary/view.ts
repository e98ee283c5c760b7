import type { Coverage } from '../../figures/coverage.js';
import type { NextStep, Summary } from '../../figures/summary.js';
import { billPanel, caveatsPanel, describeLifetimes, tabulateBase, tabulateCauses } from '../../output/bill-view.js';
import { type Document, heading, isTable, line, note, warningsPanel } from '../../output/document.js';
import { describeMemoryCost, describeOtherCosts } from '../../output/figures-view.js';
import { fourCostsPanel } from '../../output/four-costs-view.js';
import { createLabels, type Labels } from '../../output/labels.js';
import { describeCuts, listCostliest, tabulateExtensions, tabulateSources } from '../../output/sources-view.js';
import { about, formatEstimate, formatPercent, formatUsd, plural } from '../../system/format-numbers.js';
import { fromHome } from '../../system/paths.js';
import { shellWord } from '../../system/plain-text.js';
import { tabulateDays, tabulateProjects, tabulateSessions } from './tables.js';

export type Grouping = 'session' | 'source' | 'project' | 'day' | 'cause';

/** The overview fits on one screen. */
export const MOST_LINES = 40;
/** The rows of its tables. They shrink until it fits. */
export const MOST_ROWS = 8;

export interface SummaryView {
  /** "Fri 25 Dec", "All time". */
  period: string;
  isToday: boolean;
  coverage: Coverage;
  home: string;
  cwd: string;
  by?: Grouping;
  /** The sessions are in order of cost, and not of time. */
  isByCost: boolean;
  /** The warnings that only say why a figure is an estimate or too low. */
  caveats: readonly string[];
  explains?: boolean;
  /** Whether the last split or trim worked. */
  cutOutcome?: string;
}

function describeNextStep(
  { action, source = '', project, savedUsd, savedTokens }: NextStep,
  labels: Labels,
  { cwd, home }: SummaryView,
): string {
  if (action === 'cache-lifetime')
    return `Next: set "promptCacheTtl": "${source}" in Claude Code's settings. With your pauses it would have saved ${about(formatUsd(savedUsd))}.`;
  const folder = project === undefined || project === cwd ? '' : ` ${shellWord(fromHome(project, home))}`;
  const saving = `${formatEstimate(savedTokens ?? null)} tokens per session, ${about(formatUsd(savedUsd))} a month`;
  const [command, effect] = {
    trim: ['trim', 'shortens'],
    'trim-unused': ['trim --unused', 'hides the unused'],
    audit: ['audit', 'says what to change in'],
  }[action];
  return `Next: "memtoll ${command}${folder}" ${effect} ${labels.source(source)} (${saving})`;
}

export const formatHeadline = ({ totals }: Summary, { period, coverage }: SummaryView): string =>
  [
    period,
    plural(coverage.sessions, 'session'),
    plural(totals.requests, 'request'),
    `cache ${formatPercent(totals.cacheHitRate)}`,
  ].join(' · ');

/** The headline is only a floor when some sessions lack launch memory. The others give the true share. */
const describeKnownShare = ({ known }: Coverage): string[] =>
  known
    ? [
        `It was ${about(formatPercent(known.costShare))} in the ${plural(known.sessions, 'session')} where all of it is known`,
      ]
    : [];

export const listSubheadings = ({ totals, pluginCalls }: Summary, { coverage }: SummaryView): string[] => [
  ...describeKnownShare(coverage),
  ...describeOtherCosts(totals, pluginCalls),
];

export const labelSummary = ({ projects }: Summary, home: string): Labels =>
  createLabels(
    projects.map(({ project }) => project),
    home,
  );

const hideMeanings = (document: Document): Document =>
  document.map((panel) =>
    panel.map((element) =>
      element && isTable(element)
        ? { ...element, columns: element.columns.map((column) => ({ ...column, meaning: undefined })) }
        : element,
    ),
  );

function listOverview(summary: Summary, view: SummaryView, labels: Labels, rows: number): Document {
  const { totals, sessions } = summary;
  const rest = sessions.length - rows;
  const document = [
    billPanel(totals),
    [
      tabulateSessions(summary, labels, view.isByCost ? sessions.slice(0, rows) : sessions.slice(-rows)),
      rest > 0 &&
        note(`and ${plural(rest, `${view.isByCost ? 'cheaper' : 'earlier'} session`)}: --by session lists all`),
    ],
    ...listCostliest(totals, labels, { sources: rows, extensions: Math.ceil(rows / 2), hint: '--by source' }),
  ];
  return view.explains ? document : hideMeanings(document);
}

export function summaryDocument(summary: Summary, view: SummaryView, rows: number): Document {
  const { totals, warnings, nextStep } = summary;
  const labels = labelSummary(summary, view.home);
  const lifetimes = describeLifetimes(totals);
  const bodies: Record<Grouping | 'overview', () => Document> = {
    overview: () => listOverview(summary, view, labels, rows),
    session: () => [[tabulateSessions(summary, labels)]],
    source: () => [
      [tabulateSources(totals, labels), ...warningsPanel(describeCuts(totals, labels))],
      [tabulateExtensions(totals, labels)],
      [tabulateBase(totals)],
    ],
    day: () => [[tabulateDays(summary)]],
    project: () => [[tabulateProjects(summary, labels)]],
    cause: () => [
      [totals.cacheLosses.count > 0 ? tabulateCauses(totals) : line('No cache was lost.')],
      [lifetimes !== undefined && line(lifetimes)],
    ],
  };
  // A problem that the user can mend is printed in full, but a long list of them is not.
  const problems = warnings
    .filter((text) => !view.caveats.includes(text))
    .slice(0, view.explains ? undefined : Math.ceil(rows / 4));
  return [
    [
      heading(formatHeadline(summary, view)),
      line(describeMemoryCost(totals, view.isToday ? "today's" : 'the')),
      ...listSubheadings(summary, view).map(line),
    ],
    ...bodies[view.by ?? 'overview'](),
    summary.costs ? fourCostsPanel(summary.costs) : [],
    [
      ...warningsPanel(problems),
      ...caveatsPanel(
        totals,
        warnings.filter((text) => !problems.includes(text)),
        view.explains,
      ),
      view.cutOutcome !== undefined && line(view.cutOutcome),
      nextStep && !view.by && line(describeNextStep(nextStep, labels, view)),
    ],
  ];
}

export function emptyDocument(
  summary: Summary,
  view: SummaryView,
  asked: { project?: string; all?: boolean },
): Document {
  const advice = asked.project
    ? 'Try "memtoll --all --by project" to see the projects that have some.'
    : asked.all
      ? 'Work in Claude Code, then run memtoll again.'
      : 'Try "memtoll --since 7d" or "memtoll --all".';
  const where = asked.project ? ` in ${asked.project}` : '';
  return [
    [line(`${view.period}: no requests${where}. ${advice}`), ...listSubheadings(summary, view).map(line)],
    warningsPanel(summary.warnings),
  ];
}
