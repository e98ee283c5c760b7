import { launchFiles } from '../memory/tree.js';
import type { Project } from '../project/project.js';
import { listProjectWarnings } from '../project/project.js';
import { formatEstimate } from '../system/format-numbers.js';
import { sum } from '../system/statistics.js';
import { tokensIn } from '../tokens/size.js';
import { buildCut, requireUnchanged } from './build-cut.js';
import type { Cut } from './cut.js';
import { makeEditable } from './editable-project.js';
import { draftCut } from './judge/draft.js';
import { type Survey, surveyProject } from './judge/survey.js';
import type { Plan } from './plan/schema.js';
import { replayCut } from './replay-move.js';
import { listWarnings } from './warnings.js';

export interface TrimRequest {
  /** Without one, trim drafts its own. */
  plan?: Plan;
  target?: TrimTarget;
  model?: string;
  brief?: boolean;
  /** Cuts the user's own files, and not the project's. */
  user?: boolean;
}

export interface Trim {
  survey: Survey;
  cut: Cut;
  /** The size of all launch files now, and the size that `--target` asks for. */
  beforeTokens: number;
  targetTokens?: number;
  warnings: string[];
}

export function prepareTrim(opened: Project, request: TrimRequest): Trim {
  const { plan, target, brief, user } = request;
  const project = makeEditable(opened, { includesUser: user });
  const beforeTokens = sum(launchFiles(project.tree).map(({ size }) => tokensIn(size, project.model)));
  const targetTokens = target && ('share' in target ? beforeTokens * (1 - target.share) : target.tokens);
  if (plan) requireUnchanged(project, plan);
  const survey = surveyProject(project, { wantsAll: brief, scope: user ? 'user' : 'project' });
  const wantedTokens = beforeTokens - (targetTokens ?? beforeTokens);
  const cut = replayCut(survey, plan ? buildCut(project, plan.moves) : draftCut(survey, wantedTokens));
  const isShort = targetTokens !== undefined && cut.savedTokens < wantedTokens && !brief;
  const warnings = [
    ...listProjectWarnings(project),
    ...(plan ? [] : survey.warnings),
    ...listWarnings(cut.files),
    ...(isShort ? [warnOfShortfall(targetTokens)] : []),
  ];
  return { survey, cut, beforeTokens, targetTokens, warnings: [...new Set(warnings)] };
}

const warnOfShortfall = (targetTokens: number): string =>
  `The target of ${formatEstimate(targetTokens)} tokens cannot be reached safely: the rest is rules, everyday commands or text in use. "memtoll trim --brief" lets Claude judge it.`;

/** The share to cut, or the size to reach. */
export type TrimTarget = { share: number } | { tokens: number };
