// What git knows about the past of a project's files. Paths are absolute.

import { dirname, join } from 'node:path';
import { resolveLinks, tryStat } from '../../system/files.js';
import { git, gitList } from '../../system/git.js';
import { memoize } from '../../system/memoize.js';
import { isInside, relativeTo } from '../../system/paths.js';

export interface Commit {
  id: string;
  at: number;
}

export interface Removal {
  /** Absent while the removal is not committed. */
  commit?: Commit;
  renamedTo?: string;
}

/** Git compares every path that it meets with each one asked for, so with more it is quicker to ask for all. */
const MOST_PATHS_ASKED = 200;

/** Each commit of `git log`, newest first, with the fields that follow it. `input` holds further arguments. */
function readLog(root: string, args: readonly string[], input: readonly string[]): [Commit, string[]][] {
  const command = ['--literal-pathspecs', 'log', '--stdin', '-z', '--no-show-signature', '--format=%x01%h %ct'];
  const [, ...entries] = (git(root, [...command, ...args], `${input.join('\n')}\n`) ?? '').split('\x01');
  return entries.map((entry) => {
    const [id = '', seconds] = entry.slice(0, entry.indexOf('\0')).split(' ');
    return [{ id, at: Number(seconds) * 1000 }, entry.split(/\0\n?/).slice(1, -1)];
  });
}

const limitTo = (paths: readonly string[], root: string): string[] =>
  paths.length > MOST_PATHS_ASKED ? ['HEAD'] : ['HEAD', '--', ...paths.map((path) => relativeTo(path, root) || '.')];

/** Old path to new path, keyed by commit and old path. */
function readRenames(root: string, commitIds: readonly string[]): Map<string, string> {
  const renames = new Map<string, string>();
  if (commitIds.length === 0) return renames;
  for (const [{ id }, fields] of readLog(root, ['--no-walk', '-M', '--diff-filter=R', '--name-status'], commitIds))
    for (let at = 0; at + 2 < fields.length; at += 3)
      renames.set(`${id} ${join(root, fields[at + 1] as string)}`, join(root, fields[at + 2] as string));
  return renames;
}

/** How each of these missing files or folders went, for those that git ever knew. A folder went with its last file. */
export function findRemovals(root: string, missing: readonly string[]): Map<string, Removal> {
  const removals = new Map<string, Removal>();
  const wanted = new Set(missing);
  if (wanted.size === 0) return removals;
  const note = (name: string, removal: Removal): void => {
    for (let path = join(root, name); path.length > root.length; path = dirname(path))
      if (wanted.has(path) && !removals.has(path)) removals.set(path, removal);
  };
  for (const name of gitList(root, ['ls-tree', '-r', '-z', '--name-only', 'HEAD']) ?? []) note(name, {});
  const deletions = readLog(root, ['--no-renames', '--diff-filter=D', '--name-only'], limitTo([...wanted], root));
  for (const [commit, names] of deletions) for (const name of names) note(name, { commit });

  const renames = readRenames(root, [...new Set([...removals.values()].flatMap(({ commit }) => commit?.id ?? []))]);
  return new Map(
    [...removals].map(([path, { commit }]) => [path, { commit, renamedTo: renames.get(`${commit?.id} ${path}`) }]),
  );
}

/** The commits that changed each of these files, newest first, with the count of lines added and removed. */
export function findChanges(root: string, paths: readonly string[]): Map<string, (Commit & { lines: number })[]> {
  const changes = new Map(paths.map((path): [string, (Commit & { lines: number })[]] => [path, []]));
  if (changes.size === 0) return changes;
  for (const [commit, rows] of readLog(root, ['--no-renames', '--numstat'], limitTo([...changes.keys()], root))) {
    for (const [added, removed, name = ''] of rows.map((row) => row.split('\t')))
      changes.get(join(root, name))?.push({ ...commit, lines: Number(added) + Number(removed) || 0 });
  }
  return changes;
}

/** The last commit that was there when a line was written. */
export interface Writing extends Commit {
  /** It was found by the file's time, since git does not hold the line. */
  isByFileTime?: boolean;
}

/** For each line of a file, counted from 0. `undefined` when the repository had no commit yet. */
export function createWritingFinder(root: string, path: string): (at: number) => Writing | undefined {
  const file = resolveLinks(path);
  // -w and -M see through new indentation and moved lines.
  const blame =
    isInside(file, root) && git(root, ['blame', '--line-porcelain', '--no-textconv', '-w', '-M', '--', file]);
  const lines = [...(blame || '').matchAll(/^([\da-f]{40,64}) \d+ \d+[\s\S]*?^committer-time (\d+)$/gm)];
  const findByFileTime = memoize<void, Writing | undefined>(() => {
    const at = tryStat(path)?.mtimeMs ?? Date.now();
    const id = git(root, [
      'rev-list',
      '-1',
      '--first-parent',
      `--before=${new Date(at).toISOString()}`,
      'HEAD',
    ])?.trim();
    return id ? { id, at, isByFileTime: true } : undefined;
  });
  return (at) => {
    const [, id = '0', seconds] = lines[at] ?? [];
    return /^0+$/.test(id) ? findByFileTime() : { id, at: Number(seconds) * 1000 };
  };
}
