// Memory from outside the repository: a parent folder's files would not load in a copy, and the user's own cannot be
// changed for one side. Both are given to the copy as rules in a folder above it.
import { dirname } from 'node:path';
import { importsIn } from '../markdown/imports.js';
import { launchFiles, type MemoryTree } from '../memory/tree.js';
import { isInside, resolvePath } from '../system/paths.js';

export interface OutsideMemory {
  /** The files whose place the stand-ins take. */
  entries: string[];
  /** The user's files, which the client must then leave out. */
  excludes: string[];
}

export function findOutsideMemory(tree: MemoryTree, root: string, changed: ReadonlySet<string>): OutsideMemory {
  const outside = launchFiles(tree).filter(({ kind, path }) => kind === 'instructions' && !isInside(path, root));
  const own = outside.filter(({ scope }) => scope === 'user').map(({ path }) => path);
  const replacesOwn = own.some((path) => changed.has(path));
  const entries = outside
    .filter(({ scope }) => (scope === 'user' ? replacesOwn : scope !== 'managed'))
    .filter(({ importedBy }) => !importedBy || isInside(importedBy.path, root));
  return { entries: entries.map(({ path }) => path), excludes: replacesOwn ? own : [] };
}

/** Each entry's text and that of its imports, by real path, as one side has them. */
export function readStandIns(
  entries: readonly string[],
  read: (path: string) => Buffer | null,
  home: string,
): Map<string, Buffer> {
  const found = new Map<string, Buffer>();
  const visit = (path: string): void => {
    const bytes = found.has(path) ? null : read(path);
    if (!bytes) return;
    found.set(path, bytes);
    for (const each of importsIn(bytes.toString())) visit(resolvePath(each.path, { cwd: dirname(path), home }));
  };
  entries.forEach(visit);
  return found;
}
