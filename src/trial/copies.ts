// The throwaway copies. One snapshot is taken first, and every run gets a fresh copy of it.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { TRIAL_FOLDER_PREFIX } from '../history/trials.js';
import type { MemoryTree } from '../memory/tree.js';
import { MemtollError } from '../system/errors.js';
import { readBytes, resolveLinks, tryStat } from '../system/files.js';
import { gitList } from '../system/git.js';
import { isInside, relativeTo } from '../system/paths.js';
import { findRepository, listAncestors } from '../system/repository.js';
import type { Change, SideName } from './change.js';
import { cloneRepository } from './copy-repository.js';
import { copyTree } from './copy-tree.js';
import { findOutsideMemory, readStandIns } from './outside-memory.js';

/** Claude sees the path, so it must not say which side this is. */
const FOLDER_NAMES: Record<SideName, string> = { before: 'a', after: 'b' };

export interface Original {
  root: string;
  home: string;
  tree: MemoryTree;
  change: Change;
  /** Whether files that git ignores are needed, as installed packages are for a check. */
  needsIgnored: boolean;
}

export interface Copy {
  /** Holds all the rest. */
  folder: string;
  project: string;
  memoryFolder: string;
  excludes: string[];
  /** The real file that a path in the copy stands for. */
  findOriginal(path: string): string;
}

export const makeScratchFolder = (): string => mkdtempSync(join(resolveLinks(tmpdir()), TRIAL_FOLDER_PREFIX));
export const removeFolder = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 });

/** Each real folder, and its place in a copy. */
const mapFolders = ({ root, tree }: Original, folder: string): [real: string, copy: string][] => [
  ...(tree.autoMemoryFolder ? [[tree.autoMemoryFolder, join(folder, 'memory')] as [string, string]] : []),
  [root, join(folder, 'work', basename(root))],
];

function movePath(path: string, pairs: readonly (readonly [from: string, to: string])[]): string | undefined {
  const pair = pairs.find(([from]) => isInside(path, from));
  return pair && join(pair[1], relative(pair[0], path));
}

function createSkipTest({ root, tree, needsIgnored }: Original): (path: string) => boolean {
  const flags = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = new Set((needsIgnored ? [] : (gitList(root, flags) ?? [])).map((path) => join(root, path, '.')));
  const holdingMemory = new Set(tree.files.flatMap(({ path }) => listAncestors(path)));
  const isClientFile = (path: string): boolean =>
    /(?:^|\/)\.(?:claude(?:\/|$)|mcp\.json$)/.test(relativeTo(path, root));
  return (path) =>
    path === join(root, '.claude', 'worktrees') ||
    (!holdingMemory.has(path) && !isClientFile(path) && listAncestors(path).some((each) => ignored.has(each)));
}

/** Returns the links that still lead out of the copy. */
export async function takeSnapshot(original: Original, scratch: string, signal: AbortSignal): Promise<string[]> {
  const { root, change } = original;
  const leadingOut: string[] = [];
  for (const [real, copy] of mapFolders(original, join(scratch, 'snapshot'))) {
    mkdirSync(copy, { recursive: true });
    if (real === root && findRepository(root)) {
      const changed = [...change.earlierFiles.keys()].filter((path) => isInside(path, root));
      await cloneRepository(
        root,
        copy,
        changed.map((path) => relativeTo(path, root)),
      );
    }
    const skips = real === root ? createSkipTest(original) : undefined;
    if (tryStat(real)) leadingOut.push(...(await copyTree(resolveLinks(real), copy, { signal, skips })));
  }
  return leadingOut;
}

function putFile(path: string, bytes: Buffer | null, folder: string): void {
  const existing = listAncestors(path).find((each) => tryStat(each)) ?? folder;
  if (!isInside(resolveLinks(existing), folder))
    throw new MemtollError(
      `${basename(path)} lies behind a link that leaves the project, so a copy cannot change it. Replace the link with a real folder.`,
    );
  mkdirSync(dirname(path), { recursive: true });
  if (bytes) writeFileSync(path, bytes);
  else rmSync(path, { force: true });
}

export async function makeCopy(original: Original, scratch: string, side: SideName): Promise<Copy> {
  const { root, home, tree, change } = original;
  const folder = join(scratch, FOLDER_NAMES[side]);
  removeFolder(folder);
  await cp(join(scratch, 'snapshot'), folder, { recursive: true, verbatimSymlinks: true });
  const pairs = mapFolders(original, folder);
  const replaced = side === 'before' ? change.earlierFiles : new Map<string, Buffer | null>();
  for (const [path, bytes] of replaced) {
    const copy = movePath(path, pairs);
    if (copy) putFile(copy, bytes, folder);
  }

  const outside = findOutsideMemory(tree, root, new Set(change.earlierFiles.keys()));
  const read = (path: string): Buffer | null => (replaced.has(path) ? replaced.get(path) : readBytes(path)) ?? null;
  const standIns = [...readStandIns(outside.entries, read, home)].map(([real, bytes], at): [string, string] => {
    const copy = join(folder, '.claude', 'rules', `${String(at).padStart(3, '0')}.md`);
    putFile(copy, bytes, folder);
    return [copy, real];
  });
  const notYetCreated = [...replaced].filter(([path, bytes]) => !bytes && !movePath(path, pairs)).map(([path]) => path);
  const backwards = [...standIns, ...pairs.map(([real, copy]) => [copy, real] as const)];
  return {
    folder,
    project: movePath(tree.project, pairs.slice(-1)) as string,
    memoryFolder: join(folder, 'memory'),
    excludes: [...outside.excludes, ...notYetCreated],
    findOriginal: (path) => movePath(path, backwards) ?? path,
  };
}
