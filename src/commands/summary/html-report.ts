import { auditProject } from '../../audit/audit-project.js';
import { concerns, readJournal } from '../../cut/journal.js';
import type { Session } from '../../figures/selection.js';
import type { Summary } from '../../figures/summary.js';
import type { Caller } from '../../project/caller.js';
import { openProject } from '../../project/project.js';
import { findSession, type Workspace } from '../../project/workspace.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { type Report, renderReport } from './html-view.js';
import { createRedactor } from './redact.js';
import { traceLaunchSize, traceResidentSize } from './trends.js';
import type { SummaryView } from './view.js';

const CHARTED_PROJECTS = 3;

function chooseSession({ sessions }: Workspace, summary: Summary, id: string | undefined): Session | undefined {
  if (id !== undefined) return findSession(sessions, id);
  const [heaviest] = summary.sessions
    .filter(({ memory }) => memory.launchTokens !== null)
    .sort((a, b) => (b.memory.carriedTokens ?? 0) - (a.memory.carriedTokens ?? 0));
  return sessions.find(({ record }) => record.id === heaviest?.id);
}

/** This folder's, if the report covers it; else that of the project whose memory costs most. */
async function auditMainProject(
  caller: Caller,
  { projects }: Summary,
): Promise<{ audit?: Report['audit']; warnings: string[] }> {
  const onDisk = projects
    .map(({ project }) => project)
    .filter((project) => project !== caller.where.home && tryStat(project)?.isDirectory());
  const project = onDisk.find((each) => each === resolveLinks(caller.cwd)) ?? onDisk[0];
  if (project === undefined) return { warnings: [] };
  try {
    const { audit, warnings } = await auditProject(openProject(caller, project));
    return { audit: { project, findings: audit.findings }, warnings };
  } catch (error) {
    // One project's broken config must not cost the whole report.
    if (!(error instanceof MemtollError)) throw error;
    return { warnings: [`${project} could not be audited: ${error.message}`] };
  }
}

function redactReport({ summary, view, launches, resident, audit }: Report): Report {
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
        alsoAt: undefined,
        remedy: null,
      })),
    },
  };
}

export async function buildHtmlReport(
  caller: Caller,
  workspace: Workspace,
  summary: Summary,
  view: SummaryView,
  options: { redact?: boolean; session?: string },
): Promise<string> {
  const { entries } = readJournal(caller.where);
  const session = chooseSession(workspace, summary, options.session);
  const { audit, warnings } = await auditMainProject(caller, summary);
  const report: Report = {
    summary: { ...summary, warnings: [...new Set([...summary.warnings, ...warnings])] },
    view,
    launches: summary.projects
      .slice(0, CHARTED_PROJECTS)
      .map(({ project }) =>
        traceLaunchSize(
          workspace.sessions,
          project,
          entries.filter((entry) => concerns(entry, project)).map(({ at }) => at),
        ),
      )
      .filter(({ sources, days }, at) => sources.length > 0 && (at === 0 || days.length > 1)),
    resident: session && traceResidentSize(session, workspace.prices),
    audit,
  };
  return renderReport(options.redact ? redactReport(report) : report);
}
