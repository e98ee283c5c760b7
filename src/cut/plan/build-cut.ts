// Turns a plan's moves into the changes that they make. It reads the disk and changes nothing.
import { textIn } from '../../markdown/blocks.js';
import { findTitleSection } from '../../markdown/sections.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { groupBy } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import type { Cut } from '../apply.js';
import { cutFile } from '../edit/cut-file.js';
import type { Edit, Outcome, Target } from '../edit/edit.js';
import type { OpenFile } from '../edit/source.js';
import { countSaved, listUnloaded } from '../edit/unloaded.js';
import { findLines, findSection, type Part } from '../select.js';
import { addExcludes, type Exclusion, findExclusion } from './exclude.js';
import { digestFile, findObstacle, type Project, requireInBounds, resolveSpelling, spellPath } from './project.js';
import { PLAN_FORMAT, type Plan, type PlanMove, type TextMove } from './schema.js';

export interface BuiltMove extends Outcome {
  move: PlanMove;
  path: string;
  /** Empty for an import or an exclusion. */
  parts: Part[];
  exclusion?: Exclusion;
}

export interface PlanCut extends Cut {
  moves: BuiltMove[];
}

const LISTED_FILES = 10;

function openNamedFile(project: Project, spelling: string): OpenFile {
  const path = resolveSpelling(project, spelling);
  const source = project.sources.get(path) ?? project.sources.get(resolveLinks(path));
  if (!source) {
    const known = project.tree.files.filter(({ loads }) => loads === 'launch').slice(0, LISTED_FILES);
    throw new MemtollError(
      `${spelling} is not a memory file of this project. These load at launch: ${known.map((file) => spellPath(project, file.path)).join(', ') || 'none'}.`,
    );
  }
  const obstacle = findObstacle(project, source);
  if (obstacle) throw new MemtollError(`${spelling} ${obstacle}, so a plan may not change it. Leave this move out.`);
  return project.open(source.path);
}

function findParts({ outline }: OpenFile, { file, sections = [], lines }: TextMove): Part[] {
  const parts = [
    ...sections.map((selector) => findSection(outline, selector, file)),
    ...(lines ? [findLines(outline, { start: lines[0] - 1, end: lines[1] }, file)] : []),
  ];
  if (parts.length === 0) throw new MemtollError('Say what to move, with "sections" or "lines".');
  const title = findTitleSection(outline.sections);
  if (
    title &&
    parts.includes(title) &&
    textIn(outline.lines, { start: title.end, end: outline.lines.length }).trim() === ''
  )
    throw new MemtollError(
      `"${title.title}" is the title of ${file}, and would take the whole file along. Name sections under it.`,
    );
  return parts;
}

function toEdit(project: Project, file: OpenFile, move: Exclude<PlanMove, { to: 'exclude' }>): Edit {
  if (move.to === 'pointer') return { ...move, target: resolveSpelling(project, move.import) };
  const common = {
    parts: findParts(file, move),
    keep: move.keep ?? (move.to === 'delete' ? 'nothing' : 'rules'),
  } as const;
  if (move.to === 'delete' || move.to === 'skill') return { ...move, ...common };
  const path = move.path && resolveSpelling(project, move.path);
  if (path) requireInBounds(project, file.source, path);
  const target: Target = move.to === 'rule' ? { to: 'rule', path, globs: move.paths } : { to: 'doc', path };
  return { ...move, ...target, ...common };
}

function requireExclusion(project: Project, spelling: string): Exclusion {
  const exclusion = findExclusion(project, resolveSpelling(project, spelling));
  if (exclusion) return exclusion;
  throw new MemtollError(
    `${spelling} holds no memory file of the project that can be excluded alone. "memtoll scan" lists them.`,
  );
}

/** Makes a refusal name the move that it is about. */
function inMove<Result>(index: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof MemtollError ? new MemtollError(`moves[${index}]: ${error.message}`) : error;
  }
}

export function buildCut(project: Project, moves: readonly PlanMove[]): PlanCut {
  const { where, tree, model } = project;
  const steps = moves.map((move, index) =>
    inMove(index, () => {
      if (move.to === 'exclude')
        return { move, path: resolveSpelling(project, move.file), exclusion: requireExclusion(project, move.file) };
      const file = openNamedFile(project, move.file);
      return { move, path: file.source.path, edit: toEdit(project, file, move) };
    }),
  );
  const indexes = new Map(steps.map(({ edit }, index) => [edit, index]));
  const context = { where, model, cwd: tree.project, places: project.createPlaces() };
  const editsByPath = groupBy(
    steps.filter(({ edit }) => edit),
    ({ path }) => path,
  );
  const files = [...editsByPath].map(([path, own]) =>
    cutFile(
      context,
      project.open(path),
      own.flatMap(({ edit }) => edit ?? []),
      (edit, work) => inMove(indexes.get(edit) ?? 0, work),
    ),
  );
  for (const { source, created } of files) for (const { path } of created) requireInBounds(project, source, path);

  const exclusions = steps.flatMap(({ exclusion }) => exclusion ?? []);
  const unloaded = listUnloaded(tree, files, new Set(exclusions.flatMap((each) => each.files)), where.home);
  // Each file that stops loading is credited to the move that names it, or that names what imports it.
  const credits = new Map<string, number>();
  const causes = new Set(
    steps.flatMap(({ edit, exclusion }) => exclusion?.files ?? (edit?.to === 'pointer' ? [edit.target] : [])),
  );
  for (const file of unloaded) {
    let cause: string | undefined = file.path;
    while (cause !== undefined && !causes.has(cause)) cause = project.files.get(cause)?.importedBy?.path;
    if (cause) credits.set(cause, (credits.get(cause) ?? 0) + tokensIn(file.size, model));
  }
  const outcomes = new Map(files.flatMap((file) => [...file.outcomes]));
  const built = steps.map(({ move, path, edit, exclusion }): BuiltMove => {
    const outcome = edit && outcomes.get(edit);
    const named = exclusion?.files ?? (edit?.to === 'pointer' ? [edit.target] : []);
    const own = project.sources.get(path)?.loads === 'launch' ? (outcome?.savedTokens ?? 0) : 0;
    const savedTokens = named.reduce((total, each) => total + (credits.get(each) ?? 0), own);
    return { ...outcome, move, path, exclusion, parts: edit && edit.to !== 'pointer' ? edit.parts : [], savedTokens };
  });
  return {
    files,
    moves: built,
    settings:
      exclusions.length > 0
        ? addExcludes(
            project,
            exclusions.map(({ glob }) => glob),
          )
        : undefined,
    savedTokens: countSaved(files, unloaded, model),
  };
}

export function writeDownPlan(project: Project, { files, moves }: PlanCut): Plan {
  const digests = files.map(({ source }) => [spellPath(project, source.path), digestFile(project.open(source.path))]);
  return { format: PLAN_FORMAT, files: Object.fromEntries(digests), moves: moves.map(({ move }) => move) };
}

/** A plan holds only for the text that it was made for. */
export function requireUnchanged(project: Project, plan: Plan): void {
  const digests = new Map(
    Object.entries(plan.files).map(([spelling, digest]) => [resolveSpelling(project, spelling), digest]),
  );
  for (const [index, move] of plan.moves.entries()) {
    if (move.to === 'exclude') continue;
    const file = inMove(index, () => openNamedFile(project, move.file));
    const digest = digests.get(resolveSpelling(project, move.file));
    if (digest === undefined)
      throw new MemtollError(`The plan's "files" has no digest for ${move.file}. Copy it from "memtoll trim --brief".`);
    if (digest !== digestFile(file))
      throw new MemtollError(`${move.file} changed since the plan was made. Nothing was written; make the plan again.`);
  }
}
