import { type Finding, formatPlace, formatSaving, formatTitle } from '../../audit/finding.js';
import { summarizeRemedy } from '../../audit/remedy.js';
import type { Summary } from '../../figures/summary.js';
import { listUnknownParts, tabulateBase } from '../../output/bill-view.js';
import { describeMemoryCost, formatMemoryShare } from '../../output/figures-view.js';
import { tabulateFourCosts } from '../../output/four-costs-view.js';
import { card, escapeHtml, foldedTable, paragraph, renderTable } from '../../output/html/elements.js';
import { STYLE } from '../../output/html/style.js';
import type { Labels } from '../../output/labels.js';
import { tabulateExtensions } from '../../output/sources-view.js';
import { formatEstimate, formatPercent, formatUsd, plural } from '../../system/format-numbers.js';
import {
  renderLaunchCard,
  renderLossesCard,
  renderPartsCard,
  renderResidentCard,
  renderSourcesCard,
} from './html-charts.js';
import { tabulateSessions } from './tables.js';
import type { LaunchTrend, ResidentTrend } from './trends.js';
import { formatHeadline, labelSummary, listSubheadings, type SummaryView } from './view.js';

const AUDIT_ITEMS = 5;

export interface Report {
  summary: Summary;
  view: SummaryView;
  launches: LaunchTrend[];
  resident?: ResidentTrend;
  /** Absent when no project of the report is on this disk. */
  audit?: { project: string; findings: Finding[] };
}

function renderAuditCard({ audit, view }: Report, labels: Labels): string {
  if (!audit)
    return card(
      'What to cut',
      paragraph('None of these projects could be audited on this disk. Run "memtoll audit" in one.'),
      true,
    );
  const items = audit.findings.filter(({ group }) => group !== 'keep');
  const renderItem = (finding: Finding): string => {
    const command = finding.remedy
      ? `<code>${escapeHtml(summarizeRemedy(finding.remedy, { cwd: audit.project, home: view.home }))}</code>`
      : '';
    const saving = finding.savedTokens > 0 ? ` · saves ${formatSaving([finding])}` : '';
    const detail = [formatPlace(finding, labels.source(finding.path)), finding.evidence].filter(Boolean).join(' · ');
    return `<li><b>${escapeHtml(formatTitle(finding) + saving)}</b>${paragraph(detail)}${command}</li>`;
  };
  const body =
    items.length === 0
      ? paragraph('The audit found nothing to fix or move.')
      : `<ol>${items.slice(0, AUDIT_ITEMS).map(renderItem).join('')}</ol>`;
  return card(`What to cut in ${labels.project(audit.project)}`, body, true);
}

function renderExtensionsCard({ totals }: Summary, labels: Labels): string {
  const table = tabulateExtensions(totals, labels, Number.POSITIVE_INFINITY);
  const intro = paragraph(
    'Skills, agents, output styles and MCP servers ride in the prompt too. They are not counted as memory.',
  );
  return table.rows.length === 0 ? '' : card('Extensions', intro + renderTable(table), true);
}

const renderWarnings = ({ warnings, totals, sessions }: Summary): string =>
  [...warnings, ...(sessions.length > 0 ? listUnknownParts(totals) : [])]
    .map((text) => paragraph(text, 'warning'))
    .join('');

function renderTiles({ totals }: Summary): string {
  const figures: [string, string][] = [
    ["Memory's share of cost", formatMemoryShare(totals)],
    ['Tokens at launch (median)', formatEstimate(totals.memory.launchTokens)],
    ['Cache hit rate', formatPercent(totals.cacheHitRate)],
    ['Cost of lost caches', formatUsd(totals.cacheLosses.costUsd)],
  ];
  return `<dl>${figures.map(([name, value]) => `<div><dt>${name}</dt><dd>${escapeHtml(value)}</dd></div>`).join('')}</dl>`;
}

function renderBody(report: Report): string {
  const { summary, view, launches, resident } = report;
  if (summary.sessions.length === 0)
    return `<h1>${escapeHtml(view.period)}: no requests</h1>${paragraph('Choose a longer period, or work in Claude Code first.')}${renderWarnings(summary)}`;
  const labels = labelSummary(summary, view.home);
  const cards = [
    renderPartsCard(summary),
    ...launches.slice(0, 1).map((trend) => renderLaunchCard(trend, labels)),
    renderSourcesCard(summary, labels),
    resident ? renderResidentCard(resident) : '',
    ...launches.slice(1).map((trend) => renderLaunchCard(trend, labels)),
    renderLossesCard(summary),
    renderAuditCard(report, labels),
    renderExtensionsCard(summary, labels),
    summary.totals.base.sources.length > 1
      ? card('Claude Code itself', foldedTable(tabulateBase(summary.totals), 'Its prompt and tools'), true)
      : '',
    summary.costs ? card("Memory's other costs", renderTable(tabulateFourCosts(summary.costs)), true) : '',
    card('Sessions', foldedTable(tabulateSessions(summary, labels), plural(summary.sessions.length, 'session')), true),
  ];
  return [
    paragraph(formatHeadline(summary, view)),
    `<h1>${escapeHtml(describeMemoryCost(summary.totals, 'the'))}</h1>`,
    ...listSubheadings(summary, view).map((text) => paragraph(text, 'lead')),
    renderTiles(summary),
    `<main>${cards.join('\n')}</main>`,
    renderWarnings(summary),
  ].join('');
}

/** One file that asks for nothing else, and runs no script. */
export const renderReport = (report: Report): string => `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>memtoll · ${escapeHtml(report.view.period)}</title><style>${STYLE}</style></head>
<body>${renderBody(report)}
<footer>${paragraph(`Made by memtoll. Figures with a ~ are estimates, and dollars are list prices of ${report.summary.pricesAsOf}.`)}</footer></body></html>`;
