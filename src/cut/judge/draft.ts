// Drafts a plan for the whole launch set: the safe moves, and bolder ones as far as a target needs them.

import { textIn } from '../../markdown/blocks.js';
import { isProseFile } from '../../memory/kinds.js';
import { plural } from '../../system/format-numbers.js';
import { buildCut, buildWhatIsAllowed } from '../build-cut.js';
import type { Cut } from '../cut.js';
import { skipLosing } from '../cut-losses.js';
import { createFreePaths } from '../edit/destination.js';
import { isInstalled } from '../edit/source.js';
import type { PlanMove } from '../plan/schema.js';
import { chooseSections } from './choose.js';
import { isWrittenForAgents, proposeImportPointers } from './imported.js';
import { proposeShorterLines } from './index-lines.js';
import { BOLDEST_SCORE, findSmallestMove, listDescendants, SAFE_SCORE } from './judge.js';
import type { Judged } from './judged.js';
import { createRouter, mayExtend } from './route.js';
import { findSubjectFolder, findTitledGlob } from './subject.js';
import type { Survey } from './survey.js';
import { combineUse, countUsed, type JudgedFile } from './usage.js';

/** A smaller saving is not worth a new file. */
const MIN_SAVED_TOKENS = 75;
/** A move that rests only on the look of its text may be wrong, so it must save more. */
const MIN_SAVED_ON_SHAPE = 100;
/** From this score up, the title agrees with the shape. */
const CLEAR_SCORE = 1.75;
const BOLDNESS_STEP = 0.125;

interface Candidate {
  move: PlanMove;
  score: number;
  hasHistory?: boolean;
  /** It makes no new file, so a small saving is worth having. */
  isIndexLine?: boolean;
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

function proposeMoves(survey: Survey, boldness: number): Candidate[] {
  const { project, files, uses } = survey;
  const paths = createFreePaths();
  const pointers = proposeImportPointers(survey, boldness);
  return files.flatMap((judged): Candidate[] => {
    const { source, outline } = judged.file;
    const { path, isIndex } = source;
    const pointer = pointers.get(judged);
    if (pointer) return [addEvidence(survey, pointer.move, judged.sections, pointer.score)];
    const { importedBy, cutLines } = project.filesByPath.get(path) ?? {};
    const shorter = (isIndex ? proposeShorterLines(project, judged.file) : []).map((move) => ({
      move,
      score: SAFE_SCORE,
      isIndexLine: true,
    }));
    // An index that overflows would only move its hidden lines up.
    if (cutLines) return shorter;
    if (!isProseFile(path) || isInstalled(path, outline) || (importedBy && !isWrittenForAgents(project, path)))
      return [];
    const findGlob = ({ section }: Judged, isConvention: boolean): string | undefined => {
      if (source.scope !== 'project' || section.end - section.start <= 2 || !mayExtend(project, source))
        return undefined;
      const titled = findTitledGlob(project, source, section.title);
      if (titled || isConvention) return titled;
      const folder = findSubjectFolder(project, source, section.title, textIn(outline.lines, section));
      return folder && `${folder}/**`;
    };
    const choices = chooseSections(judged, uses, boldness, findGlob).filter(
      ({ bytes, range }) => bytes >= findSmallestMove(path) && !(isIndex && holdsLinks(judged, range)),
    );
    if (choices.length === 0) return shorter;
    const route = createRouter(project, paths, judged.file, judged.sections);
    const routed = choices.map((choice) =>
      addEvidence(survey, route(choice), choice.sections.flatMap(listDescendants), choice.score),
    );
    return [...shorter, ...routed];
  });
}

function draftAt(survey: Survey, boldness: number): Cut {
  const { project } = survey;
  const all: Candidate[] = [
    ...proposeMoves(survey, boldness),
    ...survey.exclusions.map((move) => ({ move, score: SAFE_SCORE })),
  ];
  const ordered = all.toSorted((a, b) => Math.min(b.score, SAFE_SCORE) - Math.min(a.score, SAFE_SCORE));
  const { cut, refusals } = buildWhatIsAllowed(
    project,
    ordered.map(({ move }) => move),
  );
  survey.warnings.push(...refusals.map(({ reason }) => `A move was left out: ${reason}`));
  const candidates = new Map(all.map((candidate) => [candidate.move, candidate]));
  const worthwhile = cut.moves.filter(({ planned, savedTokens }) => {
    const { score = 0, hasHistory, isIndexLine } = candidates.get(planned) ?? {};
    const isOnShape = boldness === SAFE_SCORE && !hasHistory && score < CLEAR_SCORE && planned.to === 'doc';
    return (
      planned.to === 'exclude' || isIndexLine || savedTokens >= (isOnShape ? MIN_SAVED_ON_SHAPE : MIN_SAVED_TOKENS)
    );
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
  // Whatever the judging did, no rule stops loading. Those of an excluded file were written for another project.
  return skipLosing(survey.project, cut, ({ kind }, { to }) => kind === 'ban' || (kind === 'rule' && to !== 'exclude'))
    .cut;
}

/** Links to topic files are what an index is for. */
const holdsLinks = ({ file }: JudgedFile, { start, end }: { start: number; end: number }): boolean =>
  file.outline.lines.slice(start, end).some((line) => /\.md\b/.test(line));
