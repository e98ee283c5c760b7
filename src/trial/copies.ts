// The throwaway copies. One snapshot is taken first, and every run gets a fresh copy of it.
import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { spellPathRule } from '../claude/path-rules.js';
import { readClientSettings, settingsPath } from '../claude/settings.js';
import type { MemoryTree } from '../memory/tree.js';
import { MemtollError } from '../system/errors.js';
import { readBytes, resolveLinks, tryStat } from '../system/files.js';
import { gitList } from '../system/git.js';
import type { Locations } from '../system/locations.js';
import { isInside, relativeTo } from '../system/paths.js';
import { findRepository, listAncestors } from '../system/repository.js';
import type { Change, SideName } from './change.js';
import { cloneRepository } from './copy-repository.js';
import { copyTree } from './copy-tree.js';
import { findOutsideMemory, readStandIns } from './outside-memory.js';
import { namesFolder, redirect } from './real-paths.js';
import { type Barred, createBarTest } from './restrictions.js';
import { removeFolder } from './scratch.js';

/** Claude sees the path, so it must not say which side this is. */
const FOLDER_NAMES: Record<SideName, string> = { before: 'a', after: 'b' };

export interface Original {
  where: Locations;
  root: string;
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
  /** The copy of the repository. */
  root: string;
  excludes: string[];
  /** The user's rules for paths, spelled for this copy. */
  deny: string[];
  /** The real file that a path in the copy stands for. */
  findOriginal(path: string): string;
}

/** Memory and the client's own files are needed whatever git says of them, and are copied as they are. */
function createMemoryTest({ root, tree }: Original): (path: string) => boolean {
  const holdingMemory = new Set(tree.files.flatMap(({ path }) => listAncestors(path)));
  return (path) => holdingMemory.has(path) || /(?:^|\/)\.(?:claude(?:\/|$)|mcp\.json$)/.test(relativeTo(path, root));
}

export interface Snapshot {
  scratch: string;
  /** The links that still lead out of the copy. */
  linksOut: string[];
  barred: Barred[];
  /** Installed and built files that hold the project's real path. */
  pathHolders: string[];
}

/** Each real folder, and its place in a copy. */
const mapFolders = ({ root, tree }: Original, folder: string): [real: string, copy: string][] => [
  ...(tree.autoMemoryFolder ? [[tree.autoMemoryFolder, join(folder, 'memory')] as [string, string]] : []),
  [root, join(folder, 'work', basename(root))],
];

function movePath(path: string, pairs: readonly (readonly [from: string, to: string])[]): string | undefined {
  const pair = pairs.find(([from]) => isInside(path, from));
  return pair && join(pair[1], relative(pair[0], path));
}

export async function takeSnapshot(original: Original, scratch: string, signal: AbortSignal): Promise<Snapshot> {
  const { where, root, tree, change, needsIgnored } = original;
  const snapshot: Snapshot = { scratch, linksOut: [], barred: [], pathHolders: [] };
  const listed = gitList(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const ignored = new Set(listed?.map((path) => join(root, path, '.')));
  const isMemory = createMemoryTest(original);
  const isInstalled = (path: string): boolean =>
    !isMemory(path) && (!listed || listAncestors(path).some((each) => ignored.has(each)));
  const skips = (path: string): boolean =>
    path === join(root, '.claude', 'worktrees') || (listed !== undefined && !needsIgnored && isInstalled(path));
  const findBars = createBarTest(where, tree.project);
  const onCopy = (path: string, outsidePath?: string): void => {
    const tools = findBars(path).filter((tool) => path === root || !findBars(dirname(path)).includes(tool));
    // An ordinary session must ask before it follows a link out of the project.
    if (outsidePath) tools.push(...(isMemory(path) ? findBars(outsidePath) : ['Read', 'Edit']));
    snapshot.barred.push(...tools.map((tool) => ({ tool, path })));
    if (needsIgnored && isInstalled(path) && !lstatSync(path).isSymbolicLink() && namesFolder(path, root))
      snapshot.pathHolders.push(path);
  };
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
    const options = real === root ? { signal, skips, onCopy } : { signal };
    if (tryStat(real)) snapshot.linksOut.push(...(await copyTree(resolveLinks(real), copy, options)));
  }
  return snapshot;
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

export async function makeCopy(original: Original, snapshot: Snapshot, side: SideName): Promise<Copy> {
  const { where, root, tree, change } = original;
  const { scratch } = snapshot;
  const folder = join(scratch, FOLDER_NAMES[side]);
  removeFolder(folder);
  await cp(join(scratch, 'snapshot'), folder, { recursive: true, verbatimSymlinks: true });
  const pairs = mapFolders(original, folder);
  const inCopy = (path: string): string => movePath(path, pairs.slice(-1)) as string;
  const toBytes = (path: string): string => Buffer.from(path).toString('latin1');
  for (const path of snapshot.pathHolders.map(inCopy))
    writeFileSync(path, redirect(readFileSync(path, 'latin1'), toBytes(root), toBytes(inCopy(root))), 'latin1');
  // The main checkout's local settings apply in a subfolder and a worktree, but the copy is a repository of its own.
  const localPath = settingsPath('local', where, inCopy(tree.project));
  if (findRepository(root)?.mainRoot !== root && findRepository(root))
    putFile(localPath, Buffer.from(JSON.stringify(readClientSettings(where, tree.project).local)), folder);
  const replaced = side === 'before' ? change.earlierFiles : new Map<string, Buffer | null>();
  for (const [path, bytes] of replaced) {
    const copy = movePath(path, pairs);
    if (copy) putFile(copy, bytes, folder);
  }

  const outside = findOutsideMemory(tree, root, new Set(change.earlierFiles.keys()));
  const read = (path: string): Buffer | null => (replaced.has(path) ? replaced.get(path) : readBytes(path)) ?? null;
  const standIns = [...readStandIns(outside.entries, read, where.home)].map(([real, bytes], at): [string, string] => {
    const copy = join(folder, '.claude', 'rules', `${String(at).padStart(3, '0')}.md`);
    putFile(copy, bytes, folder);
    return [copy, real];
  });
  const notYetCreated = [...replaced].filter(([path, bytes]) => !bytes && !movePath(path, pairs)).map(([path]) => path);
  const backwards = [...standIns, ...pairs.map(([real, copy]) => [copy, real] as const)];
  return {
    folder,
    root: inCopy(root),
    project: inCopy(tree.project),
    deny: snapshot.barred.flatMap(({ tool, path }) =>
      ['', '/**'].map((ending) => spellPathRule(tool, inCopy(path), ending)),
    ),
    memoryFolder: join(folder, 'memory'),
    excludes: [...outside.excludes, ...notYetCreated],
    findOriginal: (path) => movePath(path, backwards) ?? path,
  };
}
