import { createRedactor } from '../analysis/redact.js';
import type { Session } from '../analysis/selection.js';
import type { Summary } from '../analysis/summary.js';
import { launchTrendOf, residentTrendOf } from '../analysis/trends.js';
import { realPathOf, statOf } from '../platform/files.js';
import { concerns, readJournal } from '../split/journal.js';
import type { Report } from '../views/html/report.js';
import { renderReport } from '../views/html/report.js';
import type { SummaryView } from '../views/summary.js';
import { auditProject } from './audit-project.js';
import type { Workspace } from './history.js';
import { findSession } from './history.js';
import type { Cli } from './terminal.js';

const CHARTED_PROJECTS = 3;

function sessionToChart({ sessions }: Workspace, summary: Summary, id: string | undefined): Session | undefined {
  if (id !== undefined) return findSession(sessions, id);
  const [heaviest] = summary.sessions.toSorted((a, b) => (b.memory.carriedTokens ?? 0) - (a.memory.carriedTokens ?? 0));
  return sessions.find(({ record }) => record.id === heaviest?.id);
}

/** This folder's, if the report covers it; else that of the project whose memory costs most. */
async function auditFor(cli: Cli, { projects }: Summary): Promise<Report['audit']> {
  const onDisk = projects
    .map(({ project }) => project)
    .filter((project) => project !== cli.where.home && statOf(project)?.isDirectory());
  const project = onDisk.find((each) => each === realPathOf(cli.cwd)) ?? onDisk[0];
  return project === undefined ? undefined : { project, findings: (await auditProject(cli, project)).audit.findings };
}

function redacted({ summary, view, launches, resident, audit }: Report): Report {
  const hide = createRedactor();
  return {
    view,
    resident,
    summary: hide.summary(summary),
    launches: launches.map((trend) => ({
      ...trend,
      project: hide.project(trend.project),
      sources: trend.sources.map(({ name, tokens }) => ({ name: name && hide.source(name), tokens })),
    })),
    audit: audit && {
      project: hide.project(audit.project),
      findings: audit.findings.map((finding) => ({
        ...finding,
        path: hide.source(finding.path),
        title: finding.rule.replaceAll('-', ' '),
        evidence: '',
        remedy: null,
      })),
    },
  };
}

export async function buildHtmlReport(
  cli: Cli,
  workspace: Workspace,
  summary: Summary,
  view: SummaryView,
  options: { redact?: boolean; session?: string },
): Promise<string> {
  const { entries } = readJournal(cli.where);
  const session = sessionToChart(workspace, summary, options.session);
  const report: Report = {
    summary,
    view,
    launches: summary.projects
      .slice(0, CHARTED_PROJECTS)
      .map(({ project }) =>
        launchTrendOf(
          workspace.sessions,
          project,
          entries.filter((entry) => concerns(entry, project)).map(({ at }) => at),
        ),
      )
      .filter(({ sources, days }, at) => sources.length > 0 && (at === 0 || days.length > 1)),
    resident: session && residentTrendOf(session, workspace.prices),
    audit: await auditFor(cli, summary),
  };
  return renderReport(options.redact ? redacted(report) : report);
}
