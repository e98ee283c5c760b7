// Drafts a plan for the whole launch set: the safe moves, and bolder ones as far as a target needs them.
import { isProseFile } from '../../memory/kinds.js';
import { plural } from '../../system/format-numbers.js';
import { buildCut } from '../build-cut.js';
import type { Cut } from '../cut.js';
import { RefusedMove } from '../cut.js';
import { createFreePaths } from '../edit/destination.js';
import type { PlanMove } from '../plan/schema.js';
import { chooseSections } from './choose.js';
import { isWrittenForAgents, proposeImportPointers } from './imported.js';
import { BOLDEST_SCORE, findSmallestMove, listDescendants, SAFE_SCORE } from './judge.js';
import type { Judged } from './judged.js';
import { createRouter } from './route.js';
import type { Survey } from './survey.js';
import { combineUse, countUsed, type JudgedFile } from './usage.js';

/** A smaller saving is not worth a new file. */
const MIN_SAVED_TOKENS = 100;
/** A move that rests only on the look of its text may be wrong, so it must save more. */
const MIN_SAVED_ON_SHAPE = 150;
/** From this score up, the title agrees with the shape. */
const CLEAR_SCORE = 1.75;
const BOLDNESS_STEP = 0.125;

interface Candidate {
  move: PlanMove;
  score: number;
  hasHistory?: boolean;
}

function addEvidence({ uses }: Survey, move: PlanMove, sections: readonly Judged[], score: number): Candidate {
  const sessions = combineUse(uses, sections);
  const used = sessions && countUsed(sessions);
  const history =
    sessions &&
    (used
      ? `used in ${used} of ${plural(sessions.size, 'session')}`
      : `no sign of use in ${plural(sessions.size, 'session')}`);
  return {
    move: { ...move, why: `${score < SAFE_SCORE ? 'bolder: ' : ''}${history ?? move.why}` },
    score,
    hasHistory: Boolean(sessions),
  };
}

/** A move that is refused is left out, with a warning, and does not hold up the others. */
function buildWhatIsAllowed(survey: Survey, moves: readonly PlanMove[]): Cut {
  try {
    return buildCut(survey.project, moves);
  } catch (error) {
    if (!(error instanceof RefusedMove)) throw error;
    survey.warnings.push(`A move was left out: ${error.reason}`);
    return buildWhatIsAllowed(survey, moves.toSpliced(error.index, 1));
  }
}

function draftAt(survey: Survey, boldness: number): Cut {
  const { project, files, uses } = survey;
  const paths = createFreePaths();
  const pointers = proposeImportPointers(survey, boldness);
  const moves = files.flatMap((judged): Candidate[] => {
    const { path, isIndex } = judged.file.source;
    const pointer = pointers.get(judged);
    if (pointer) return [addEvidence(survey, pointer.move, judged.sections, pointer.score)];
    const { importedBy, cutLines } = project.filesByPath.get(path) ?? {};
    // An index that overflows would only move its hidden lines up.
    if (cutLines || !isProseFile(path) || (importedBy && !isWrittenForAgents(project, path))) return [];
    const choices = chooseSections(judged, uses, boldness).filter(
      ({ bytes, range }) => bytes >= findSmallestMove(path) && !(isIndex && holdsLinks(judged, range)),
    );
    if (choices.length === 0) return [];
    const route = createRouter(project, paths, judged.file, judged.sections);
    return choices.map((choice) =>
      addEvidence(survey, route(choice), choice.sections.flatMap(listDescendants), choice.score),
    );
  });
  const all: Candidate[] = [...moves, ...survey.exclusions.map((move) => ({ move, score: SAFE_SCORE }))];
  const ordered = all.toSorted((a, b) => Math.min(b.score, SAFE_SCORE) - Math.min(a.score, SAFE_SCORE));
  const cut = buildWhatIsAllowed(
    survey,
    ordered.map(({ move }) => move),
  );
  const candidates = new Map(all.map((candidate) => [candidate.move, candidate]));
  const worthwhile = cut.moves.filter(({ planned, savedTokens }) => {
    const { score = 0, hasHistory } = candidates.get(planned) ?? {};
    const isOnShape = boldness === SAFE_SCORE && !hasHistory && score < CLEAR_SCORE && planned.to !== 'pointer';
    return planned.to === 'exclude' || savedTokens >= (isOnShape ? MIN_SAVED_ON_SHAPE : MIN_SAVED_TOKENS);
  });
  return worthwhile.length === cut.moves.length
    ? cut
    : buildCut(
        project,
        worthwhile.map(({ planned }) => planned),
      );
}

/** With `wantedTokens`, it goes no bolder than saving that many takes. */
export function draftCut(survey: Survey, wantedTokens: number = 0): Cut {
  let cut = draftAt(survey, SAFE_SCORE);
  for (
    let boldness = SAFE_SCORE - BOLDNESS_STEP;
    boldness >= BOLDEST_SCORE && cut.savedTokens < wantedTokens;
    boldness -= BOLDNESS_STEP
  ) {
    const bolder = draftAt(survey, boldness);
    if (bolder.savedTokens > cut.savedTokens) cut = bolder;
  }
  return cut;
}

/** Links to topic files are what an index is for. */
const holdsLinks = ({ file }: JudgedFile, { start, end }: { start: number; end: number }): boolean =>
  file.outline.lines.slice(start, end).some((line) => /\.md\b/.test(line));
