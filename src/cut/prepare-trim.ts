import { listProjectWarnings, type Project } from '../project/project.js';
import { formatEstimate } from '../system/format-numbers.js';
import { sum } from '../system/statistics.js';
import { tokensIn } from '../tokens/size.js';
import { buildCut, requireUnchanged } from './build-cut.js';
import type { Cut } from './cut.js';
import { listPaidFiles, makeEditable, spellPath } from './editable-project.js';
import { draftCut } from './judge/draft.js';
import { type Survey, surveyProject } from './judge/survey.js';
import type { Plan } from './plan/schema.js';
import { replayCut } from './replay-move.js';
import { proposeHidings } from './unused/hide.js';

export interface TrimRequest {
  /** Without one, trim drafts its own. */
  plan?: Plan;
  target?: TrimTarget;
  /** Cuts the user's own files, and not the project's. */
  user?: boolean;
  /** Hides what is listed and never used, and moves no text. */
  unused?: boolean;
}

/** The share to cut, or the size to reach. */
export type TrimTarget = { share: number } | { tokens: number };

export interface Trim {
  survey: Survey;
  cut: Cut;
  /** The size of all launch files now, and the size that `--target` asks for. */
  beforeTokens: number;
  targetTokens?: number;
  warnings: string[];
}

/** A trim with no moves yet. For a brief it `wantsAll`, also the files that are too short for a move of trim's own. */
export function startTrim(opened: Project, { target, user, unused }: TrimRequest, wantsAll: boolean = false): Trim {
  const project = makeEditable(opened, { includesUser: user });
  const paid = listPaidFiles(project);
  const beforeTokens = sum(paid.map(({ size }) => tokensIn(size, project.model)));
  const survey = unused
    ? { project, files: [], uses: new Map(), exclusions: [], warnings: [] }
    : surveyProject(project, { wantsAll, scope: user ? 'user' : 'project' });
  const ordered = paid.flatMap(({ path }) => {
    const orderedBy = project.sources.get(path)?.orderedBy;
    return orderedBy
      ? `${spellPath(project, orderedBy)} orders ${spellPath(project, path)} read first, so that counts as a launch file. The line "@AGENTS.md" would load it without the extra request.`
      : [];
  });
  return {
    survey,
    cut: buildCut(project, []),
    beforeTokens,
    targetTokens: target && ('share' in target ? beforeTokens * (1 - target.share) : target.tokens),
    warnings: [...listProjectWarnings(project), ...ordered],
  };
}

export function withCut(trim: Trim, cut: Cut, warnings: readonly string[] = []): Trim {
  const { survey, beforeTokens, targetTokens } = trim;
  const isShort = targetTokens !== undefined && beforeTokens - cut.savedTokens > targetTokens;
  const shortfall = isShort ? [`These moves do not reach the target of ${formatEstimate(targetTokens)} tokens.`] : [];
  return {
    ...trim,
    cut: replayCut(survey, cut),
    warnings: [...new Set([...trim.warnings, ...warnings, ...cut.warnings, ...shortfall])],
  };
}

export function prepareTrim(opened: Project, request: TrimRequest): Trim {
  const trim = startTrim(opened, request);
  const { survey, beforeTokens, targetTokens = beforeTokens } = trim;
  const { project } = survey;
  if (request.unused) return withCut(trim, buildCut(project, proposeHidings(project)));
  if (!request.plan) return withCut(trim, draftCut(survey, beforeTokens - targetTokens), survey.warnings);
  requireUnchanged(project, request.plan);
  return withCut(trim, buildCut(project, request.plan.moves));
}
