// Gathers all that trim shows and applies: the project, the cut, and what to warn of.
import { resolve } from 'node:path';
import { measurePace, type Pace } from '../figures/saving.js';
import { scanTree } from '../memory/scan-tree.js';
import { launchFiles } from '../memory/tree.js';
import type { Caller } from '../project/caller.js';
import { latestModel, openWorkspace, recentPeriod } from '../project/workspace.js';
import { formatEstimate } from '../system/format-numbers.js';
import { isInside } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import { modelWarnings } from '../tokens/model-warnings.js';
import { tokensIn } from '../tokens/size.js';
import { draftPlan } from './judge/draft.js';
import { type Survey, surveyProject } from './judge/survey.js';
import { buildCut, type PlanCut, requireUnchanged } from './plan/build-cut.js';
import { openProject, type Project } from './plan/project.js';
import type { Plan } from './plan/schema.js';
import { listWarnings } from './warnings.js';

export interface TrimRequest {
  folder: string;
  /** Without one, trim drafts its own. */
  plan?: Plan;
  target?: TrimTarget;
  model?: string;
  brief?: boolean;
}

export interface Trim {
  project: Project;
  cut: PlanCut;
  /** Absent when the plan was given. */
  survey?: Survey;
  /** The size of all launch files now, and the size that `--target` asks for. */
  beforeTokens: number;
  targetTokens?: number;
  pace: Pace | null;
  warnings: string[];
}

const warnOfShortfall = (targetTokens: number): string =>
  `The target of ${formatEstimate(targetTokens)} tokens cannot be reached safely: the rest is rules, everyday commands or text in use. "memtoll trim --brief" lets Claude judge it.`;

export function prepareTrim(caller: Caller, { folder, plan, target, model: chosenModel, brief }: TrimRequest): Trim {
  const tree = scanTree(caller.where, resolve(caller.cwd, folder));
  const workspace = openWorkspace(caller, { period: recentPeriod() });
  const sessions = workspace.sessions.filter(({ record }) => isInside(record.project, tree.project));
  const model = chosenModel ?? latestModel(sessions);
  const project = openProject(caller.where, tree, model);
  const beforeTokens = sum(launchFiles(tree).map(({ size }) => tokensIn(size, model)));
  const targetTokens = target && ('share' in target ? beforeTokens * (1 - target.share) : target.tokens);

  if (plan) requireUnchanged(project, plan);
  const survey = plan ? undefined : surveyProject(project, workspace, brief);
  const wantedTokens = beforeTokens - (targetTokens ?? beforeTokens);
  const cut = survey ? draftPlan(survey, wantedTokens).cut : buildCut(project, plan?.moves ?? []);
  const isShort = targetTokens !== undefined && cut.savedTokens < wantedTokens && !brief;
  const warnings = [
    ...tree.warnings,
    ...workspace.warnings,
    ...modelWarnings(model),
    ...(survey?.warnings ?? []),
    ...listWarnings(cut.files),
    ...(isShort ? [warnOfShortfall(targetTokens)] : []),
  ];
  const pace = measurePace(sessions, workspace.prices);
  return { project, cut, survey, beforeTokens, targetTokens, pace, warnings: [...new Set(warnings)] };
}

/** The share to cut, or the size to reach. */
export type TrimTarget = { share: number } | { tokens: number };
