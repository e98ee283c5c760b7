// Trim's safe moves, for the audit.
import { textIn } from '../../markdown/blocks.js';
import type { Workspace } from '../../project/workspace.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { type Project, resolveSpelling } from '../plan/project.js';
import { chooseRung } from '../pointer.js';
import { draftPlan } from './draft.js';
import { makeStep, type ProposedMove, showMove } from './proposed-move.js';
import { replayMove } from './replay-move.js';
import { surveyProject } from './survey.js';

export function proposeMoves(project: Project, workspace?: Workspace): ProposedMove[] {
  const { model } = project;
  const { cut, candidates } = draftPlan(surveyProject(project, workspace));
  return cut.moves.map((built) => {
    const { move, parts, savedTokens } = built;
    const proposed = { ...showMove(project, built), step: makeStep(project, built) };
    const sessions = candidates.get(move)?.sessions;
    if (!sessions || !workspace) return proposed;
    const path = move.to === 'pointer' ? resolveSpelling(project, move.import) : built.path;
    const { outline, text: whole } = project.open(path);
    const text = parts.map((part) => textIn(outline.lines, part)).join('') || whole;
    const sizes = { path, savedTokens, movedTokens: tokensOfText(text, model), rung: chooseRung(text, model) };
    return { ...proposed, replayed: replayMove(sessions, sizes, workspace.prices) };
  });
}
