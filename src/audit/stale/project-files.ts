import { dirname, join } from 'node:path';
import { findFiles } from '../../memory/scan-tree.js';
import { gitList, workTreeFiles } from '../../system/git.js';
import { isInside, relativeTo } from '../../system/paths.js';
import { findRepository, listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';

/** What the project holds today. Paths are absolute. */
export interface ProjectFiles {
  root: string;
  hasGit: boolean;
  files: readonly string[];
  /** Whether some file or folder, at any depth, ends in this path. */
  hasEnding(path: string): boolean;
  /** Whether a path lies in a submodule or behind a link, where this listing does not reach. */
  isOutOfSight(path: string): boolean;
}

function listFolders(files: readonly string[], root: string): Set<string> {
  const folders = new Set<string>();
  for (const file of files)
    for (let at = dirname(file); !folders.has(at) && at !== root && isInside(at, root); at = dirname(at))
      folders.add(at);
  return folders;
}

const takeLastNames = (path: string, count: number): string => path.split('/').slice(-count).join('/');

export function readProjectFiles(project: string): ProjectFiles {
  const repository = findRepository(project);
  const root = repository?.root ?? project;
  const listed = repository && workTreeFiles(root);
  const deleted = new Set(listed && gitList(root, ['ls-files', '-z', '--deleted']));
  const files = listed?.filter((path) => !deleted.has(path)).map((path) => join(root, path)) ?? findFiles(['**'], root);
  const fileSet = new Set(files);
  // Two names are enough to keep each list short, also where every folder has an index.ts.
  const spellings = [...files, ...listFolders(files, root)].map((path) => `/${relativeTo(path, root)}`);
  const names = new Set(spellings.map((path) => takeLastNames(path, 1)));
  const byEnding = groupBy(spellings, (path) => takeLastNames(path, 2));
  return {
    root,
    hasGit: listed !== undefined,
    files,
    hasEnding(path) {
      const ending = path.replace(/^(?:\.+\/)+|\/$/g, '');
      if (!ending.includes('/')) return names.has(ending);
      return (byEnding.get(takeLastNames(ending, 2)) ?? []).some((each) => each.endsWith(`/${ending}`));
    },
    isOutOfSight: (path) => listAncestors(path).some((folder) => fileSet.has(folder)),
  };
}
