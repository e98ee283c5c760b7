// Finds what each move of a cut loses.

import { stripComments } from '../markdown/comments.js';
import { type Outline, parseOutline } from '../markdown/outline.js';
import { isProseFile } from '../memory/kinds.js';
import { asLoaded } from '../memory/loaded-text.js';
import type { MemoryFile } from '../memory/tree.js';
import { memoize } from '../system/memoize.js';
import { buildCut } from './build-cut.js';
import type { Cut, Move } from './cut.js';
import { normalizeText } from './edit/source.js';
import type { EditableProject } from './editable-project.js';
import { createRuleCheck, type Loss, listLostFacts } from './losses.js';
import type { PlanMove } from './plan/schema.js';

export function findLosses(project: EditableProject, { moves, files, changes }: Cut): Map<Move, Loss[]> {
  const edits = new Map(files.map(({ file, after }) => [file.source.path, after.toString()]));
  const unloaded = new Map(moves.flatMap((move) => move.unloaded.map(({ path }) => [path, move] as const)));
  const isAtLaunch = (path: string): boolean => project.sources.get(path)?.loads === 'launch' && !unloaded.has(path);
  const readAfter = ({ path, raw }: MemoryFile): string => edits.get(path) ?? raw;
  // An index is loaded only up to its limit.
  const parseLoaded = (file: MemoryFile): Outline =>
    parseOutline(
      normalizeText(file.kind === 'index' ? asLoaded(readAfter(file), true, stripComments).text : readAfter(file)),
    );
  const staying = project.tree.files.filter(({ path }) => isAtLaunch(path));
  const checkAgainst = (own: readonly MemoryFile[]): ReturnType<typeof createRuleCheck> =>
    createRuleCheck(own.map(parseLoaded));
  // The user's own files load in other projects too, where this project's rules do not.
  const checks = memoize((isUsers: boolean) =>
    checkAgainst(staying.filter(({ scope }) => !isUsers || scope === 'user')),
  );
  const remaining = [...project.tree.files.map(readAfter), ...changes.map(({ after }) => after?.toString())].join('\n');
  const losses = new Map(moves.map((move): [Move, Loss[]] => [move, []]));
  for (const [path, move] of unloaded) {
    const { raw, scope } = project.filesByPath.get(path) as MemoryFile;
    if (isProseFile(path)) losses.get(move)?.push(...checks(scope === 'user')(path, parseOutline(normalizeText(raw))));
  }
  for (const { file, after } of files.filter((each) => !unloaded.has(each.file.source.path))) {
    const { path, scope } = file.source;
    const own = moves.filter((move) => move.path === path);
    const check = isAtLaunch(path)
      ? checks(scope === 'user')
      : createRuleCheck([parseOutline(normalizeText(after.toString()))]);
    const hiddenLines = project.filesByPath.get(path)?.cutLines ?? 0;
    const rules = check(path, file.outline).filter(
      ({ line }) => !hiddenLines || line <= file.outline.lines.length - hiddenLines,
    );
    const dropped = own.flatMap(({ destination, parts }) => (destination ? [] : parts));
    for (const loss of [...rules, ...listLostFacts(path, file.outline, dropped, remaining)]) {
      // A rule whose heading or lead-in was taken away is lost by the move above it.
      const findStart = ({ parts }: Move): number =>
        Math.max(-1, ...parts.map(({ start }) => (start < loss.line ? start : -1)));
      losses.get(own.reduce((best, move) => (findStart(move) > findStart(best) ? move : best)))?.push(loss);
    }
  }
  for (const own of losses.values()) own.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  return losses;
}

export interface SkippedMove {
  move: Move;
  losses: Loss[];
}

/** Leaves out each move with a loss that `isRefused`. A rule that only such a move restated is then lost too, so it looks again. */
export function skipLosing(
  project: EditableProject,
  cut: Cut,
  isRefused: (loss: Loss, move: PlanMove) => boolean,
): { cut: Cut; skipped: SkippedMove[] } {
  const skipped = [...(cut.moves.length > 0 ? findLosses(project, cut) : [])]
    .map(([move, losses]) => ({ move, losses: losses.filter((loss) => isRefused(loss, move.planned)) }))
    .filter(({ losses }) => losses.length > 0);
  if (skipped.length === 0) return { cut, skipped };
  const rest = cut.moves.filter((move) => !skipped.some((each) => each.move === move)).map(({ planned }) => planned);
  const next = skipLosing(project, buildCut(project, rest), isRefused);
  return { cut: next.cut, skipped: [...skipped, ...next.skipped] };
}
