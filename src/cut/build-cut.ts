// Turns a plan's moves into the changes that they make. It reads the disk and changes nothing.

import { basename } from 'node:path';
import { isLocalSettings, settingsPath } from '../claude/settings.js';
import { textIn } from '../markdown/blocks.js';
import { findTitleSection } from '../markdown/sections.js';
import { launchFiles, type MemoryFile } from '../memory/tree.js';
import { MemtollError } from '../system/errors.js';
import { resolveLinks } from '../system/files.js';
import { isTracked } from '../system/git.js';
import { groupBy, sum } from '../system/statistics.js';
import { tokensIn } from '../tokens/size.js';
import { type Cut, inMove, type Move, RefusedMove } from './cut.js';
import { cutFile } from './edit/cut-file.js';
import { createFreePaths } from './edit/destination.js';
import { gatherText } from './edit/gather-text.js';
import { changeSettings } from './edit/settings.js';
import { isInstalled, type OpenFile } from './edit/source.js';
import { listUnloaded } from './edit/unloaded.js';
import { digestFile, type EditableProject, findReasonToSpare, resolveSpelling, spellPath } from './editable-project.js';
import { isUnderstood } from './judge/languages.js';
import { keepPrivate } from './keep-private.js';
import { findExclusion } from './plan/exclude.js';
import type { Plan, PlanMove, RewriteMove, TextMove } from './plan/schema.js';
import { changesSettings, PLAN_FORMAT } from './plan/schema.js';
import { findLines, findSection, type Part } from './select.js';
import { findHiding } from './unused/hide.js';
import { listWarnings } from './warnings.js';

const LISTED_FILES = 10;

function openNamedFile(project: EditableProject, spelling: string): OpenFile {
  const path = resolveSpelling(project, spelling);
  const source = project.sources.get(path) ?? project.sources.get(resolveLinks(path));
  if (!source) {
    const known = launchFiles(project.tree).slice(0, LISTED_FILES);
    throw new MemtollError(
      `${spelling} is not a memory file of this project. These load at launch: ${known.map((file) => spellPath(project, file.path)).join(', ') || 'none'}.`,
    );
  }
  const reason = findReasonToSpare(project, source);
  if (reason) throw new MemtollError(`${spelling} ${reason}, so a plan may not change it. Leave this move out.`);
  return project.open(source.path);
}

export function findParts(project: EditableProject, move: TextMove | RewriteMove): Part[] {
  const { to, file, lines } = move;
  const { outline, source } = openNamedFile(project, file);
  if (isInstalled(source.path, outline) && source.path !== project.reach.namedFile)
    throw new MemtollError(
      `${file} is installed by a tool, which would write it again. Turn its import into a pointer.`,
    );
  const parts = [
    ...(('sections' in move && move.sections) || []).map((selector) => findSection(outline, selector, file)),
    ...(lines ? [findLines(outline, { start: lines[0] - 1, end: lines[1] }, file, to)] : []),
  ];
  if (parts.length === 0) throw new MemtollError('Say what to move, with "sections" or "lines".');
  const title = findTitleSection(outline.sections);
  const takesAll =
    title &&
    parts.includes(title) &&
    textIn(outline.lines, { start: title.end, end: outline.lines.length }).trim() === '';
  if (takesAll && source.path !== project.reach.namedFile)
    throw new MemtollError(
      `"${title.title}" is the title of ${file}, and would take the whole file along. Name sections under it.`,
    );
  return parts;
}

function startMove(project: EditableProject, planned: PlanMove, index: number): Move {
  const { where, folder } = project;
  const move: Move = {
    planned,
    index,
    path: resolveSpelling(project, planned.file),
    parts: [],
    settings: [],
    unloaded: [],
    savedTokens: 0,
  };
  if (planned.to === 'hide') return { ...move, ...findHiding(project, planned.name, move.path) };
  if (planned.to === 'exclude') {
    const exclusion = findExclusion(project, move.path);
    const settings = [
      { path: settingsPath('project', where, folder), setting: { claudeMdExcludes: exclusion?.globs } },
    ];
    if (exclusion) return { ...move, exclusion, settings };
    throw new MemtollError(
      `${planned.file} holds no memory file of the project that can be excluded alone. "memtoll scan" lists them.`,
    );
  }
  const { path, scope } = openNamedFile(project, planned.file).source;
  const parts = planned.to === 'pointer' ? [] : findParts(project, planned);
  return { ...move, path, parts, isEverywhere: scope === 'user' };
}

/** Each file that stops loading is credited to the move that names it, or that takes away what imports it. */
function creditUnloaded(project: EditableProject, moves: readonly Move[], unloaded: readonly MemoryFile[]): void {
  const listNamed = ({ planned, exclusion }: Move): string[] =>
    exclusion?.files ?? (planned.to === 'pointer' ? [resolveSpelling(project, planned.import)] : []);
  const causes = new Map(moves.flatMap((move) => listNamed(move).map((path) => [path, move] as const)));
  const findCause = (file: MemoryFile | undefined): Move | undefined => {
    const { path = '', line = 0 } = file?.importedBy ?? {};
    const holdsImport = (move: Move): boolean =>
      move.path === path && move.parts.some(({ start, end }) => start < line && line <= end);
    return file && (causes.get(file.path) ?? moves.find(holdsImport) ?? findCause(project.filesByPath.get(path)));
  };
  for (const file of unloaded) {
    const move = findCause(file) ?? (moves[0] as Move);
    move.savedTokens += tokensIn(file.size, project.model);
    move.unloaded.push(file);
  }
}

export function buildCut(project: EditableProject, plannedMoves: readonly PlanMove[]): Cut {
  const { where, tree, model } = project;
  const moves = plannedMoves.map((planned, index) => inMove({ index }, () => startMove(project, planned, index)));
  const paths = createFreePaths();
  for (const { planned } of moves)
    if ('path' in planned && planned.path) paths.take(resolveSpelling(project, planned.path));
  const edits = moves.filter(({ planned }) => !changesSettings(planned));
  const files = [...groupBy(edits, ({ path }) => path)].map(([path, own]) =>
    cutFile(project, paths, project.open(path), own),
  );
  const excluded = new Set(moves.flatMap(({ exclusion }) => exclusion?.files ?? []));
  const unloaded = listUnloaded(tree, files, excluded, where.home);
  // A file that stops loading counts whole, and once.
  const gone = new Set(unloaded.map(({ path }) => path));
  const stillLoads = (path: string): boolean => project.sources.get(path)?.loads === 'launch' && !gone.has(path);
  for (const move of edits) if (!stillLoads(move.path)) move.savedTokens = 0;
  creditUnloaded(project, moves, unloaded);
  const savedInFiles = files.map(
    ({ file, savedTokens, listingTokens }) => (stillLoads(file.source.path) ? savedTokens : 0) - listingTokens,
  );
  const hidden = moves.filter(({ planned }) => planned.to === 'hide');
  const settings = moves.flatMap((move) => move.settings);
  const tracked = [...new Set(settings.map(({ path }) => path))].filter(
    (path) => isLocalSettings(path) && isTracked(path),
  );
  return {
    moves,
    files,
    // A folder's .gitignore comes before the text that it hides.
    changes: [
      ...keepPrivate(project, moves),
      ...files.map(({ file, after }) => ({ path: file.source.path, before: file.bytes, after })),
      ...gatherText(project, files),
      ...changeSettings(
        project,
        settings.filter(({ path }) => !tracked.includes(path)),
      ),
    ],
    warnings: [
      ...listWarnings(files),
      ...files.flatMap(({ file }) =>
        isUnderstood(file.text)
          ? []
          : `memtoll knows few of the words by which ${basename(file.source.path)} forbids things. Check that no ban leaves.`,
      ),
      ...tracked.map(
        (path) =>
          `git tracks ${path}, so it gets no rule with a path of yours. Sessions that start in a subfolder will ask before they read the moved text.`,
      ),
    ],
    savedTokens: sum([
      ...savedInFiles,
      ...unloaded.map(({ size }) => tokensIn(size, model)),
      ...hidden.map(({ savedTokens }) => savedTokens),
    ]),
  };
}

/** A move that is refused is left out, and does not hold up the others. */
export function buildWhatIsAllowed(
  project: EditableProject,
  moves: readonly PlanMove[],
): { cut: Cut; refusals: { move: PlanMove; reason: string }[] } {
  try {
    return { cut: buildCut(project, moves), refusals: [] };
  } catch (error) {
    if (!(error instanceof RefusedMove)) throw error;
    const { cut, refusals } = buildWhatIsAllowed(project, moves.toSpliced(error.index, 1));
    return { cut, refusals: [{ move: moves[error.index] as PlanMove, reason: error.reason }, ...refusals] };
  }
}

export function writeDownPlan(project: EditableProject, { files, moves }: Cut): Plan {
  const digests = files.map(({ file }) => [spellPath(project, file.source.path), digestFile(file)]);
  return { format: PLAN_FORMAT, files: Object.fromEntries(digests), moves: moves.map(({ planned }) => planned) };
}

/** A plan holds only for the text that it was made for. */
export function requireUnchanged(project: EditableProject, plan: Plan): void {
  const digests = new Map(
    Object.entries(plan.files).map(([spelling, digest]) => [resolveSpelling(project, spelling), digest]),
  );
  for (const [index, move] of plan.moves.entries()) {
    if (changesSettings(move)) continue;
    const file = inMove({ index }, () => openNamedFile(project, move.file));
    const digest = digests.get(resolveSpelling(project, move.file));
    if (digest === undefined)
      throw new MemtollError(`The plan's "files" has no digest for ${move.file}. Copy it from "memtoll trim --brief".`);
    if (digest !== digestFile(file))
      throw new MemtollError(`${move.file} changed since the plan was made. Nothing was written; make the plan again.`);
  }
}
