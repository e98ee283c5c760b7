import { dirname, resolve } from 'node:path';
import { measureCoverage } from '../../figures/coverage.js';
import { measureFourCosts } from '../../figures/four-costs.js';
import { type Summary, summarize } from '../../figures/summary.js';
import { WEEK_MS } from '../../figures/week-change.js';
import { type Document, line } from '../../output/document.js';
import { renderMarkdown } from '../../output/markdown.js';
import { renderTerminal } from '../../output/terminal.js';
import type { HistoryTotals } from '../../project/cached-totals.js';
import type { Caller } from '../../project/caller.js';
import { findPluginCalls } from '../../project/plugin-calls.js';
import { addPluginOrigins } from '../../project/plugin-origins.js';
import { hideScratchFolder, SAMPLE_NOTICE, withSample } from '../../project/sample.js';
import { openTotals, openWorkspace, readFileAge, type Workspace } from '../../project/workspace.js';
import { resolveLinks } from '../../system/files.js';
import { reportPath, transcriptsFolder } from '../../system/locations.js';
import { memoize } from '../../system/memoize.js';
import { hideFromGit, writePrivate } from '../../system/private-files.js';
import { DAY_MS, type Period, startOfDay } from '../../system/time.js';
import { describePeriod, readPeriod } from '../../terminal/period.js';
import { saveOutput } from '../../terminal/save-output.js';
import { type FormatOptions, print, renderJson, screen, tell } from '../../terminal/terminal.js';
import { renderSummaryCsv } from './csv-view.js';
import { describeCutOutcome, judgeLastCut } from './last-cut.js';
import { chooseNextStep } from './next-step.js';
import { emptyDocument, type Grouping, MOST_LINES, MOST_ROWS, type SummaryView, summaryDocument } from './view.js';

export interface SummaryOptions extends FormatOptions<'table' | 'json' | 'csv' | 'markdown' | 'html'> {
  since?: string;
  until?: string;
  all?: boolean;
  project?: string;
  by?: Grouping;
  sort?: 'time' | 'cost';
  explain?: boolean;
  costs?: boolean;
  demo?: boolean;
  out?: string;
  open?: boolean;
  redact?: boolean;
  session?: string;
}

/** A report of trends needs more than one day. */
const HTML_DAYS = 30;

const findEnd = (period: Period): number => Math.min(period.until, startOfDay(Date.now(), 1));

/** How a report opens in each format. */
const REPORT_OPENING =
  /^(?:<!doctype html>[\s\S]{0,400}<title>memtoll|\{\s*"schema": 1,\s*"pricesAsOf"|(?:session,project|day,sessions|project,sessions|source,kind|cause,count),|.*(?: sessions? · .* requests? ·|: no requests))/;

async function deliver({ where, cwd }: Caller, text: string, { out, open }: SummaryOptions): Promise<void> {
  if (out === undefined && !open) return print(text);
  const path = out === undefined ? reportPath(where) : resolve(cwd, out);
  if (out !== undefined) saveOutput(where, path, `${text}\n`, 'report', (earlier) => REPORT_OPENING.test(earlier));
  else {
    hideFromGit(dirname(path));
    writePrivate(path, `${text}\n`);
  }
  tell(`Wrote ${path}`);
  if (open)
    await (await import('open'))
      .default(path)
      .catch(() => tell('No browser could be started. Open the file yourself.'));
}

function buildSummary(caller: Caller, history: HistoryTotals, period: Period, options: SummaryOptions): Summary {
  const summary = summarize({
    sessions: history.totals,
    sightings: history.sightings,
    until: findEnd(period),
    pluginCalls: findPluginCalls(caller, history.totals, period, options.project !== undefined),
    omitsSessions: options.format === 'table' && options.by !== undefined && options.by !== 'session',
  });
  for (const rows of options.sort === 'cost' ? [summary.sessions, summary.days, summary.projects] : [])
    rows.sort((a, b) => (b.costUsd ?? -1) - (a.costUsd ?? -1));
  return summary;
}

/** The largest tables with which the overview still fits on one screen. */
function fitOverview(summary: Summary, view: SummaryView): Document {
  const size = { columns: Math.max(80, screen().columns), hasColor: false };
  for (let rows = MOST_ROWS; ; rows--) {
    const document = summaryDocument(summary, view, rows);
    if (view.by || view.explains || summary.costs || rows === 1) return document;
    if (renderTerminal(document, size).split('\n').length <= MOST_LINES) return document;
  }
}

async function render(
  caller: Caller,
  history: HistoryTotals,
  period: Period,
  options: SummaryOptions,
  notices: string[],
): Promise<string> {
  const now = Date.now();
  const figures = buildSummary(caller, history, period, options);
  const workspace = memoize<void, Workspace>(() => openWorkspace(caller, { period, project: options.project }));
  const projects = figures.projects.map(({ project }) => project);
  const days = (now - Math.max(period.since, history.totals[0]?.startedAt ?? now)) / DAY_MS;
  const showsOrigins = options.by === 'source' || options.format === 'html';
  const totals = addPluginOrigins(figures.totals, caller.where);
  const summary = {
    ...figures,
    totals: showsOrigins
      ? (await import('../../project/extension-origins.js')).addOrigins(totals, caller.where, projects)
      : totals,
    nextStep:
      options.by || options.format === 'csv' || options.format === 'html'
        ? figures.nextStep
        : await chooseNextStep(caller, figures, history, days),
    lastCut: options.by || options.redact || options.demo ? null : judgeLastCut(caller, projects),
    warnings: [...notices, ...history.warnings, ...figures.warnings],
    costs: options.costs ? measureFourCosts(workspace().sessions, figures.totals, readFileAge) : undefined,
  };
  const view: SummaryView = {
    period: `${options.demo ? 'SAMPLE · ' : ''}${describePeriod(period)}`,
    isToday: period.since === startOfDay(now) && period.until === startOfDay(now, 1),
    coverage: measureCoverage(history.totals),
    home: caller.where.home,
    cwd: resolveLinks(caller.cwd),
    by: options.by,
    isByCost: options.sort === 'cost',
    caveats: figures.warnings,
    explains: options.explain,
    cutOutcome: summary.lastCut ? describeCutOutcome(summary.lastCut) : undefined,
  };
  if (options.format === 'html')
    return (await import('./html-report.js')).buildHtmlReport(caller, workspace(), summary, view, options);
  const shown = options.redact ? (await import('./redact.js')).createRedactor().summary(summary) : summary;
  if (options.format === 'json') return renderJson(shown);
  if (options.format === 'csv') {
    shown.warnings.forEach(tell);
    return renderSummaryCsv(shown, options.by);
  }
  const project = options.redact && options.project ? 'that project' : options.project;
  const document =
    history.totals.length === 0 ? emptyDocument(shown, view, { ...options, project }) : fitOverview(shown, view);
  return options.format === 'markdown'
    ? renderMarkdown(document)
    : renderTerminal(document, options.out ? { ...screen(), hasColor: false } : screen());
}

export async function run(caller: Caller, options: SummaryOptions): Promise<void> {
  const period = await readPeriod(options, options.format === 'html' ? HTML_DAYS : 1);
  const query = { period, project: options.project, baselineAt: findEnd(period) - WEEK_MS };
  const history = options.demo ? undefined : openTotals(caller, query);
  const noHistory =
    history?.files.size === 0
      ? [`No Claude Code history in ${transcriptsFolder(caller.where)}. Set CLAUDE_CONFIG_DIR if it is elsewhere.`]
      : [];
  // Only a person at a terminal is shown the sample unasked: a script must never take it for real figures.
  if (history && (noHistory.length === 0 || history.warnings.size > 0 || options.format !== 'table'))
    return deliver(caller, await render(caller, history, period, options, noHistory), options);

  if (noHistory[0])
    print(`${renderTerminal([[line(noHistory[0]), line('Here is what a day looks like:')]], screen())}\n`);
  const text = await withSample(caller, async (sample) =>
    hideScratchFolder(
      await render(sample, openTotals(sample, query), period, { ...options, demo: true }, [SAMPLE_NOTICE]),
      sample,
    ),
  );
  return deliver(caller, text, options);
}
