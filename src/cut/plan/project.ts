// A project's memory files, as a plan sees them: which it may change, and where it may write.
import { dirname, join, relative, sep } from 'node:path';
import type { MemoryFile, MemoryTree } from '../../memory/tree.js';
import { computeDigest } from '../../system/digest.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import type { Locations } from '../../system/locations.js';
import { memoize } from '../../system/memoize.js';
import { fromHome, isInside, resolvePath, withSlashes } from '../../system/paths.js';
import { findRepository, listAncestors } from '../../system/repository.js';
import { createPlaces, type Places } from '../edit/destination.js';
import { inspectOwner } from '../edit/docs-folder.js';
import { listSources, type OpenFile, openFile, type Source } from '../edit/source.js';

const DIGEST_CHARACTERS = 12;

export interface Project {
  where: Locations;
  tree: MemoryTree;
  model: string;
  /** The repository, or else the project's own folder. */
  root: string;
  files: Map<string, MemoryFile>;
  sources: Map<string, Source>;
  /** Reads and parses each file once. */
  open(path: string): OpenFile;
  /** A fresh view of the free paths, for one attempt at a plan. */
  createPlaces(): Places;
}

export function openProject(where: Locations, tree: MemoryTree, model: string): Project {
  const sources = listSources(where, tree);
  const inspect = memoize(inspectOwner);
  return {
    where,
    tree,
    model,
    root: findRepository(tree.project)?.root ?? tree.project,
    files: new Map(tree.files.map((file) => [file.path, file])),
    sources,
    open: memoize((path: string) => openFile(sources.get(path) as Source)),
    createPlaces: () => createPlaces(inspect),
  };
}

export const digestFile = ({ bytes }: OpenFile): string => computeDigest(bytes).slice(0, DIGEST_CHARACTERS);

/** A path as a plan spells it, so that the plan holds in any checkout. */
export const spellPath = ({ where, tree, root }: Project, path: string): string =>
  isInside(path, root) && !isInside(path, where.claude)
    ? relative(tree.project, path).replaceAll(sep, '/')
    : fromHome(path, where.home);

export const resolveSpelling = ({ where, tree }: Project, spelling: string): string =>
  resolvePath(withSlashes(spelling), { cwd: tree.project, home: where.home });

/** Why a plan may not change this file. */
export function findObstacle({ root, where }: Project, { path, scope, loads }: Source): string | undefined {
  if (scope === 'managed') return 'is managed by an administrator';
  if (loads === 'never') return 'never loads';
  if (scope === 'auto' || (scope === 'user' && isInside(path, where.claude))) return undefined;
  if (scope === 'user' || !isInside(path, root)) return 'lies outside the project';
  return isInside(resolveLinks(path), root) ? undefined : 'is a link to a file outside the project';
}

/** Refuses a new file outside the project and Claude's own folders, also one that a link leads out of them. */
export function requireInBounds(project: Project, source: Source | undefined, path: string): void {
  const isProjects = source === undefined || source.scope === 'project' || source.scope === 'local';
  const bounds = isProjects ? project.root : source.owner;
  const existing = listAncestors(path).find((each) => tryStat(each)) ?? dirname(path);
  const real = join(resolveLinks(existing), relative(existing, path));
  // The user's own folders are often links into a dotfiles repository.
  const isWithin = isInside(path, bounds) && (!isProjects || isInside(real, resolveLinks(bounds)));
  if (
    !isWithin ||
    relative(bounds, isProjects ? real : path)
      .toLowerCase()
      .split(sep)
      .includes('.git')
  )
    throw new MemtollError(
      `${path} lies outside ${bounds}, or in .git, where a plan may not write. Choose a path inside it.`,
    );
}
