import { join, posix } from 'node:path';
import { findFiles } from '../../memory/scan-tree.js';
import { gitList, workTreeFiles } from '../../system/git.js';
import { relativeTo } from '../../system/paths.js';
import { findRepository, listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';

/** What the project holds today. Paths are absolute. */
export interface ProjectFiles {
  root: string;
  hasGit: boolean;
  files: readonly string[];
  findEnding: EndingFinder;
  /** Whether a path lies in a submodule or behind a link, where this listing does not reach. */
  isOutOfSight(path: string): boolean;
}

/** Gives each file or folder, at any depth, that ends in this path. */
export type EndingFinder = (path: string) => string[];

/** `paths` are relative, and so is what it finds. */
export function createEndingFinder(paths: readonly string[]): EndingFinder {
  const all = new Set<string>();
  for (const path of paths) for (let at = path; at !== '.' && !all.has(at); at = posix.dirname(at)) all.add(at);
  const byName = groupBy([...all], (path) => posix.basename(path));
  return (path) => {
    const ending = path.replace(/^(?:\.+\/)+|\/$/g, '');
    return (byName.get(posix.basename(ending)) ?? []).filter((each) => `/${each}`.endsWith(`/${ending}`));
  };
}

export function readProjectFiles(project: string): ProjectFiles {
  const repository = findRepository(project);
  const root = repository?.root ?? project;
  const listed = repository && workTreeFiles(root);
  const deleted = new Set(listed && gitList(root, ['ls-files', '-z', '--deleted']));
  const files = listed?.filter((path) => !deleted.has(path)).map((path) => join(root, path)) ?? findFiles(['**'], root);
  const fileSet = new Set(files);
  return {
    root,
    hasGit: listed !== undefined,
    files,
    findEnding: createEndingFinder(files.map((path) => relativeTo(path, root))),
    isOutOfSight: (path) => listAncestors(path).some((folder) => fileSet.has(folder)),
  };
}

export const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|cc|hpp|[ch]|php|sh|sql|css|scss|vue|svelte|proto|tf|prisma|lua|exs?|dart|scala|zig|hs)$/;
