import type { Coverage } from '../../figures/coverage.js';
import type { NextStep, Summary } from '../../figures/summary.js';
import { type Document, heading, line, note, warningsPanel } from '../../output/document.js';
import { describeMemoryCost, describeOtherCosts } from '../../output/figures-view.js';
import { fourCostsPanel } from '../../output/four-costs-view.js';
import { createLabels, type Labels } from '../../output/labels.js';
import { describeCuts, listCostliest, tabulateExtensions, tabulateSources } from '../../output/sources-view.js';
import { about, formatPercent, plural, UNKNOWN } from '../../system/format-numbers.js';
import { tabulateDays, tabulateProjects, tabulateSessions } from './tables.js';

export type Grouping = 'session' | 'source' | 'project' | 'day';

const LATEST_SESSIONS = 10;

export interface SummaryView {
  /** "Fri 25 Dec", "All time". */
  period: string;
  isToday: boolean;
  coverage: Coverage;
  home: string;
  by?: Grouping;
}

function describeNextStep({ action, source = UNKNOWN }: NextStep, labels: Labels): string {
  return {
    install: 'Next: run "memtoll install", so that launch memory is recorded.',
    'shorten-index': `Next: the end of ${labels.source(source)} never loads. Run "memtoll audit" in that project to see what to move.`,
    audit: `Next: ${labels.source(source)} is the costliest source that you can cut. Run "memtoll audit" in its project to see what can go.`,
  }[action];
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

export const listSubheadings = ({ totals }: Summary, { coverage }: SummaryView): string[] => [
  ...describeKnownShare(coverage),
  ...describeOtherCosts(totals),
];

export const labelSummary = ({ projects }: Summary, home: string): Labels =>
  createLabels(
    projects.map(({ project }) => project),
    home,
  );

export function summaryDocument(summary: Summary, view: SummaryView): Document {
  const { totals } = summary;
  const labels = labelSummary(summary, view.home);
  const earlier = summary.sessions.length - LATEST_SESSIONS;
  const bodies: Record<Grouping | 'overview', () => Document> = {
    overview: () => [
      [
        tabulateSessions(summary, labels, LATEST_SESSIONS),
        earlier > 0 && note(`and ${plural(earlier, 'earlier session')}: --by session lists all`),
      ],
      ...listCostliest(totals, labels, { sources: 8, extensions: 4, hint: '--by source' }),
    ],
    session: () => [[tabulateSessions(summary, labels)]],
    source: () => [
      [tabulateSources(totals, labels), ...warningsPanel(describeCuts(totals, labels))],
      [tabulateExtensions(totals, labels)],
    ],
    day: () => [[tabulateDays(summary)]],
    project: () => [[tabulateProjects(summary, labels)]],
  };
  return [
    [
      heading(formatHeadline(summary, view)),
      line(describeMemoryCost(totals, view.isToday ? "today's" : 'the')),
      ...listSubheadings(summary, view).map(line),
    ],
    ...bodies[view.by ?? 'overview'](),
    summary.costs ? fourCostsPanel(summary.costs) : [],
    warningsPanel(summary.warnings),
    [summary.nextStep && line(describeNextStep(summary.nextStep, labels))],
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
  return [[line(`${view.period}: no requests${where}. ${advice}`)], warningsPanel(summary.warnings)];
}
