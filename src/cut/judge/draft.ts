// Drafts a plan for the whole launch set: the safe moves, and bolder ones as far as a target needs them.
import { isProseFile } from '../../memory/kinds.js';
import { plural } from '../../system/format-numbers.js';
import { buildCut, type PlanCut } from '../plan/build-cut.js';
import type { PlanMove } from '../plan/schema.js';
import { chooseSections } from './choose.js';
import { isWrittenForAgents, proposeImportPointers } from './imported.js';
import { BOLDEST_SCORE, findSmallestMove, type Judged, listDescendants, SAFE_SCORE } from './judge.js';
import { createRouter } from './route.js';
import type { Survey } from './survey.js';
import { combineUse, countUsed, type JudgedFile, type SectionUse } from './usage.js';

/** A smaller saving is not worth a new file. */
const MIN_SAVED_TOKENS = 100;
/** Nor the risk, when only its shape speaks for a move. */
const MIN_SAVED_ON_SHAPE = 150;
/** From this score up, the title agrees with the shape. */
const CLEAR_SCORE = 1.75;
const BOLDNESS_STEP = 0.125;

export interface Candidate {
  move: PlanMove;
  score: number;
  /** Set when history judged it. */
  sessions?: SectionUse['sessions'];
}

export interface Draft {
  cut: PlanCut;
  candidates: Map<PlanMove, Candidate>;
}

function addEvidence({ uses }: Survey, move: PlanMove, sections: readonly Judged[], score: number): Candidate {
  const sessions = combineUse(uses, sections);
  const used = sessions && countUsed(sessions);
  const history =
    sessions &&
    (used
      ? `used in ${used} of ${plural(sessions.size, 'session')}`
      : `no sign of use in ${plural(sessions.size, 'session')}`);
  return { move: { ...move, why: `${score < SAFE_SCORE ? 'bolder: ' : ''}${history ?? move.why}` }, score, sessions };
}

function draftAt(survey: Survey, boldness: number): Draft {
  const { project, files, uses } = survey;
  const places = project.createPlaces();
  const pointers = proposeImportPointers(survey, boldness);
  const moves = files.flatMap((judged): Candidate[] => {
    const { path, isIndex } = judged.file.source;
    const pointer = pointers.get(judged);
    if (pointer) return [addEvidence(survey, pointer.move, judged.sections, pointer.score)];
    const { importedBy, cutLines } = project.files.get(path) ?? {};
    // An index that overflows would only move its hidden lines up.
    if (cutLines || !isProseFile(path) || (importedBy && !isWrittenForAgents(project, path))) return [];
    const choices = chooseSections(judged, uses, boldness).filter(
      ({ bytes, range }) => bytes >= findSmallestMove(path) && !(isIndex && holdsLinks(judged, range)),
    );
    if (choices.length === 0) return [];
    const route = createRouter(project, places, judged.file, judged.sections);
    return choices.map((choice) =>
      addEvidence(survey, route(choice), choice.sections.flatMap(listDescendants), choice.score),
    );
  });
  const all: Candidate[] = [...moves, ...survey.exclusions.map((move) => ({ move, score: SAFE_SCORE }))];
  const ordered = all.toSorted((a, b) => Math.min(b.score, SAFE_SCORE) - Math.min(a.score, SAFE_SCORE));
  const cut = buildCut(
    project,
    ordered.map(({ move }) => move),
  );
  const candidates = new Map(all.map((candidate) => [candidate.move, candidate]));
  const worthwhile = cut.moves.filter(({ move, savedTokens }) => {
    const { score = 0, sessions } = candidates.get(move) ?? {};
    const isOnShape = boldness === SAFE_SCORE && !sessions && score < CLEAR_SCORE && move.to !== 'pointer';
    return move.to === 'exclude' || savedTokens >= (isOnShape ? MIN_SAVED_ON_SHAPE : MIN_SAVED_TOKENS);
  });
  return {
    cut:
      worthwhile.length === cut.moves.length
        ? cut
        : buildCut(
            project,
            worthwhile.map(({ move }) => move),
          ),
    candidates,
  };
}

/** Links to topic files are what an index is for. */
const holdsLinks = ({ file }: JudgedFile, { start, end }: { start: number; end: number }): boolean =>
  file.outline.lines.slice(start, end).some((line) => /\.md\b/.test(line));

/** With `wantedTokens`, it goes no bolder than saving that many takes. */
export function draftPlan(survey: Survey, wantedTokens: number = 0): Draft {
  let draft = draftAt(survey, SAFE_SCORE);
  for (
    let boldness = SAFE_SCORE - BOLDNESS_STEP;
    boldness >= BOLDEST_SCORE && draft.cut.savedTokens < wantedTokens;
    boldness -= BOLDNESS_STEP
  ) {
    const bolder = draftAt(survey, boldness);
    if (bolder.cut.savedTokens > draft.cut.savedTokens) draft = bolder;
  }
  return draft;
}
