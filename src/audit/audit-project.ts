// Gathers what the audit needs from the disk, git and the transcripts.

import type { Move } from '../cut/cut.js';
import { createMaskFor } from '../cut/diff.js';
import { type EditableProject, makeEditable } from '../cut/editable-project.js';
import { draftCut } from '../cut/judge/draft.js';
import { surveyProject } from '../cut/judge/survey.js';
import type { PlanMove } from '../cut/plan/schema.js';
import { replayCut } from '../cut/replay-move.js';
import { parseOutline } from '../markdown/outline.js';
import { listProjectWarnings, type Project } from '../project/project.js';
import type { ParsedFile } from '../project/repository/mentions.js';
import { MemtollError } from '../system/errors.js';
import { memoize } from '../system/memoize.js';
import { fromFolder } from '../system/paths.js';
import { createMask, findSecrets, maskStrings } from '../system/secrets.js';
import { type Audit, runAudit } from './audit.js';
import type { Finding } from './finding.js';
import { warnOfUnknownRules } from './ignore.js';
import { chooseRules } from './registry.js';
import type { AuditContext } from './rule.js';

export interface ProjectAudit {
  /** With every secret masked, since a heading or a path that an item quotes may hold one. */
  audit: Audit;
  /** For each item, the move that mends it: to act on, and not to show. */
  moves: (PlanMove | null)[];
  project: EditableProject;
  warnings: string[];
}

function parseFiles({ tree, open }: EditableProject): { loaded: ParsedFile[]; warnings: string[] } {
  const loaded: ParsedFile[] = [];
  const warnings: string[] = [];
  for (const file of tree.files.filter(({ loads, kind }) => loads !== 'never' && kind !== 'topic')) {
    try {
      // The moves need the launch files parsed too. A managed one may be a setting and no file.
      const isShared = file.loads === 'launch' && file.scope !== 'managed';
      loaded.push({ ...file, ...(isShared ? open(file.path).outline : parseOutline(file.raw)) });
    } catch (error) {
      if (!(error instanceof MemtollError)) throw error;
      warnings.push(`${file.path} was not audited. ${error.message}`);
    }
  }
  return { loaded, warnings };
}

const QUOTED_CHARACTERS = 100;

/** It is masked before it is shortened, since half of a secret would not be recognised. */
async function addQuote({ quote, ...finding }: Finding): Promise<Finding> {
  if (quote === undefined) return finding;
  const letters = [...(await createMaskFor([quote]))(quote)];
  const shown = letters.slice(0, QUOTED_CHARACTERS).join('') + (letters.length > QUOTED_CHARACTERS ? '…' : '');
  return { ...finding, evidence: `It prints "${shown}". ${finding.evidence}` };
}

export async function auditProject(opened: Project, ruleNames?: string[]): Promise<ProjectAudit> {
  const rules = chooseRules(ruleNames);
  const project = makeEditable(opened, { includesUser: true });
  const { where, tree, folder, config } = project;
  const { loaded, warnings } = parseFiles(project);
  const secrets = await findSecrets(tree.files);
  const context: AuditContext = {
    ...project,
    loaded,
    secrets,
    listMoves: memoize<void, Move[]>(() => {
      const survey = surveyProject(project);
      return replayCut(survey, draftCut(survey)).moves;
    }),
    wantsUnproven: ruleNames !== undefined,
    label: (path) => fromFolder(path, folder, where.home),
  };
  const found = runAudit(context, rules);
  const audit = { ...found, findings: await Promise.all(found.findings.map(addQuote)) };
  const allWarnings = [...listProjectWarnings(project), ...warnings, ...warnOfUnknownRules(config.audit.ignore)];
  return {
    ...maskStrings({ audit, warnings: allWarnings }, createMask(secrets)),
    moves: audit.findings.map(({ remedy }) => (remedy?.action === 'move' ? remedy.move : null)),
    project,
  };
}
