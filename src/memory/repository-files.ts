// The files of a repository, in its work tree or at a commit, with those of its submodules.

import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { MemtollError } from '../system/errors.js';
import { tryStat } from '../system/files.js';
import { git, gitList } from '../system/git.js';
import { memoize } from '../system/memoize.js';
import { shellWord } from '../system/plain-text.js';
import { type DiskEntry, isMissing, realDisk } from './disk.js';

export type RepositoryEntry = { link: string } | DiskEntry;

export interface FileList {
  /** By each file's path from the root, with forward slashes. */
  files: Map<string, { findEntry(): RepositoryEntry | undefined; read(): string | undefined }>;
  /** The submodules whose files are not here, each with what to tell a user who needs them. */
  absent: Map<string, string>;
}

const [LINK_MODE, SUBMODULE_MODE] = ['120000', '160000'];
const REFETCH = 'Run "git fetch --refetch --no-filter", or clone without --filter.';

export const createFileList = (): FileList => ({ files: new Map(), absent: new Map() });

function addBlob({ files }: FileList, repository: string, path: string, mode: string, id: string): void {
  const read = memoize<void, string>(() => {
    const text = git(repository, ['cat-file', 'blob', id]);
    if (text === undefined) throw new MemtollError(`This partial clone lacks a version of ${path}. ${REFETCH}`);
    return text;
  });
  files.set(path, {
    read,
    findEntry: () => (mode === LINK_MODE ? { link: read() } : { type: 'file', sizeBytes: Buffer.byteLength(read()) }),
  });
}

export function addDiskFile({ files }: FileList, root: string, path: string): void {
  const findEntry = (): RepositoryEntry | undefined => {
    try {
      const stats = lstatSync(join(root, path));
      if (stats.isSymbolicLink()) return { link: readlinkSync(join(root, path)) };
      if (stats.isDirectory()) return undefined;
      return stats.isFile() ? { type: 'file', sizeBytes: stats.size } : { type: 'unreadable' };
    } catch (error) {
      return isMissing(error) ? undefined : { type: 'unreadable' };
    }
  };
  files.set(path, { findEntry, read: () => realDisk.read(join(root, path)) });
}

const isCheckedOut = (folder: string): boolean => tryStat(join(folder, '.git')) !== undefined;

const askForSubmodule = (path: string): string =>
  `Memory may lie in the submodule ${path}, which is not checked out. Run "git submodule update --init --recursive", or set "submodules: recursive" on actions/checkout.`;

/** `prefix` is a submodule's path with its final slash. A sparse checkout's missing files are read from the index. */
export function listWorkTree(root: string, prefix: string = '', list: FileList = createFileList()): FileList {
  const repository = join(root, prefix);
  const entries = gitList(repository, [
    'ls-files',
    '-z',
    '-t',
    '--stage',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  if (!entries)
    throw new MemtollError(
      `git cannot list the files in ${repository}. Check that git is installed and that "git status" works there.`,
    );
  for (const entry of entries) {
    const [, tag, mode = '', id = '', name] = /^(\S) (?:(\d{6}) (\w+) \d\t)?(.*)$/s.exec(entry) ?? [];
    const path = prefix + name;
    if (mode === SUBMODULE_MODE && isCheckedOut(join(root, path))) listWorkTree(root, `${path}/`, list);
    else if (mode === SUBMODULE_MODE) list.absent.set(path, askForSubmodule(path));
    else if (tag === 'S' && !tryStat(join(root, path))) addBlob(list, repository, path, mode, id);
    else addDiskFile(list, root, path);
  }
  return list;
}

export function listCommit(
  root: string,
  commit: string,
  prefix: string = '',
  list: FileList = createFileList(),
): FileList {
  const repository = join(root, prefix);
  const entries = gitList(repository, ['ls-tree', '-r', '-z', '--full-tree', commit]);
  if (!entries && prefix === '') throw new MemtollError(`This partial clone lacks the files of ${commit}. ${REFETCH}`);
  if (!entries)
    list.absent.set(
      prefix.slice(0, -1),
      `The submodule ${prefix} lacks the commit that the base names. Run "git -C ${shellWord(prefix)} fetch origin ${commit}".`,
    );
  for (const entry of entries ?? []) {
    const [, mode = '', id = '', name] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(entry) ?? [];
    const path = prefix + name;
    if (mode !== SUBMODULE_MODE) addBlob(list, repository, path, mode, id);
    else if (isCheckedOut(join(root, path))) listCommit(root, id, `${path}/`, list);
    else
      list.absent.set(
        path,
        `The base has a submodule ${path} that may hold memory and is not here. Check it out, or use --budget without --base.`,
      );
  }
  return list;
}
