import type { Dirent, readdirSync } from 'node:fs';
import { normalize, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { MemtollError } from '../system/errors.js';
import { tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { readFolder } from '../system/read-folder.js';
import { readExactCounts } from '../tokens/exact-counts.js';
import { loadTree } from './load-tree.js';
import { sizeAsLoaded } from './loaded-text.js';
import { warnOfUnlistedFolder } from './obstacles.js';
import type { MemoryTree } from './tree.js';

/** Other people's code, and other checkouts of this one. */
const NOT_SEARCHED = ['node_modules', '.git', '.venv', '.claude/worktrees', '.claude/plugins', '.claude/projects'].map(
  (name) => `**/${name}/**`,
);

/** `onUnlisted` is told of each folder that cannot be listed. */
export function findFiles(patterns: string[], cwd: string, onUnlisted?: (folder: string) => void): string[] {
  if (!tryStat(cwd)?.isDirectory()) return [];
  const listOrReport = (folder: string): Dirent[] => {
    const entries = readFolder(resolve(folder), onUnlisted);
    // No glob reaches into a folder with a line break in its name.
    for (const entry of entries)
      if (/[\n\r\u2028\u2029]/.test(entry.name) && entry.isDirectory()) onUnlisted?.(resolve(folder, entry.name));
    return entries;
  };
  // Listing folders too keeps files that are links, without following links to folders.
  return globSync(patterns, {
    cwd,
    absolute: true,
    dot: true,
    ignore: NOT_SEARCHED,
    onlyFiles: false,
    followSymbolicLinks: false,
    expandDirectories: false,
    fs: { readdirSync: listOrReport as unknown as typeof readdirSync },
  })
    .filter((path) => !path.endsWith('/'))
    .map(normalize);
}

export function requireFolder(folder: string): void {
  if (!tryStat(folder)?.isDirectory())
    throw new MemtollError(`${folder} is not a folder. Name the folder that you start Claude Code in.`);
}

/** Everything that would load in a folder: at launch, lazily, or never. */
export function scanTree(where: Locations, folder: string): MemoryTree {
  requireFolder(folder);
  const unlisted: string[] = [];
  const tree = loadTree(where, folder, (patterns, cwd) => findFiles(patterns, cwd, (each) => unlisted.push(each)));
  const exact = readExactCounts(where);
  const files = tree.files.map((file) =>
    exact.size > 0 && file.text ? { ...file, size: sizeAsLoaded(file, exact) } : file,
  );
  return { ...tree, files, warnings: [...new Set([...tree.warnings, ...unlisted.map(warnOfUnlistedFolder)])] };
}
