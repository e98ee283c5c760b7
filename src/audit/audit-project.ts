// Gathers what the audit needs from the disk, git and the transcripts.

import { proposeMoves } from '../cut/judge/propose.js';
import type { ProposedMove } from '../cut/judge/proposed-move.js';
import { openProject, type Project } from '../cut/plan/project.js';
import { selectSessions } from '../figures/selection.js';
import { parseOutline } from '../markdown/outline.js';
import { scanTree } from '../memory/scan-tree.js';
import type { Caller } from '../project/caller.js';
import { latestModel, recentPeriod, recentWorkspace } from '../project/workspace.js';
import { MemtollError } from '../system/errors.js';
import { memoize } from '../system/memoize.js';
import { fromFolder } from '../system/paths.js';
import { createMask, findSecrets, maskStrings } from '../system/secrets.js';
import { modelWarnings } from '../tokens/model-warnings.js';
import { type Audit, runAudit } from './audit.js';
import { warnOfUnknownRules } from './ignore.js';
import { chooseRules } from './registry.js';
import type { Remedy } from './remedy.js';
import type { AuditContext, AuditedFile } from './rule.js';
import { type ProjectFiles, readProjectFiles } from './stale/project-files.js';
import { findUnused, type Unused } from './unused/extensions.js';

export interface ProjectAudit {
  /** With every secret masked, since a heading or a path that an item quotes may hold one. */
  audit: Audit;
  /** Each item's remedy as it was found, to act on and not to show. */
  remedies: (Remedy | null)[];
  warnings: string[];
}

function parseFiles({ tree, open }: Project): { files: AuditedFile[]; warnings: string[] } {
  const files: AuditedFile[] = [];
  const warnings: string[] = [];
  for (const file of tree.files.filter(({ loads, kind }) => loads !== 'never' && kind !== 'topic')) {
    try {
      // The moves need the launch files parsed too. A managed one may be a setting and no file.
      const isShared = file.loads === 'launch' && file.scope !== 'managed';
      files.push({ ...file, ...(isShared ? open(file.path).outline : parseOutline(file.raw)) });
    } catch (error) {
      if (!(error instanceof MemtollError)) throw error;
      warnings.push(`${file.path} was not audited. ${error.message}`);
    }
  }
  return { files, warnings };
}

export async function auditProject(
  caller: Caller,
  folder: string,
  options: { model?: string; rule?: string[] } = {},
): Promise<ProjectAudit> {
  const { where } = caller;
  const rules = chooseRules(options.rule);
  const tree = scanTree(where, folder);
  const workspace = recentWorkspace(caller, tree.project);
  const { sessions, prices, config } = workspace;
  const allSessions = selectSessions(workspace.records, { period: recentPeriod() });
  const model = options.model ?? latestModel(sessions);
  const project = openProject(where, tree, model);
  const { files, warnings } = parseFiles(project);
  const secrets = await findSecrets(tree.files);
  const context: AuditContext = {
    where,
    tree,
    project,
    files,
    model,
    sessions,
    allSessions,
    secrets,
    listMoves: memoize<void, ProposedMove[]>(() => proposeMoves(project, { ...workspace, sessions: allSessions })),
    readFiles: memoize<void, ProjectFiles>(() => readProjectFiles(tree.project)),
    findUnused: memoize<void, Unused>(() => findUnused(context)),
    label: (path) => fromFolder(path, tree.project, where.home),
  };
  const audit = runAudit(context, { rules, prices, ignore: config.audit.ignore });
  const allWarnings = [
    ...tree.warnings,
    ...warnings,
    ...context.findUnused().warnings,
    ...workspace.warnings,
    ...modelWarnings(model),
    ...warnOfUnknownRules(config.audit.ignore),
  ];
  return {
    ...maskStrings({ audit, warnings: allWarnings }, createMask(secrets)),
    remedies: audit.findings.map(({ remedy }) => remedy),
  };
}
