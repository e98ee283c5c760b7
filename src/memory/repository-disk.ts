// A disk that holds one repository and nothing else, so that it looks the same on every machine.
import { lstatSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { MemtollError } from '../system/errors.js';
import { git, gitList } from '../system/git.js';
import { memoize } from '../system/memoize.js';
import { isInside, relativeTo } from '../system/paths.js';
import { type Disk, type DiskEntry, isMissing, realDisk } from './disk.js';

const MAX_LINK_HOPS = 40;

type RepositoryEntry = { link: string } | DiskEntry;

export interface FileList {
  /** Relative to the root, with forward slashes. */
  paths: string[];
  findEntry(path: string): RepositoryEntry | undefined;
  read(path: string): string | undefined;
}

export function listWorkTree(root: string, paths: string[]): FileList {
  return {
    paths,
    findEntry(path) {
      try {
        const stats = lstatSync(join(root, path));
        if (stats.isSymbolicLink()) return { link: readlinkSync(join(root, path)) };
        if (stats.isDirectory()) return undefined;
        return stats.isFile() ? { type: 'file', sizeBytes: stats.size } : { type: 'unreadable' };
      } catch (error) {
        return isMissing(error) ? undefined : { type: 'unreadable' };
      }
    },
    read: (path) => realDisk.read(join(root, path)),
  };
}

export function listCommit(root: string, commit: string): FileList {
  const blobs = new Map(
    (gitList(root, ['ls-tree', '-r', '-z', '--full-tree', commit]) ?? []).flatMap((entry) => {
      const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return path && id ? [[path, { isLink: mode === '120000', id }] as const] : [];
    }),
  );
  const read = memoize((path: string): string => {
    const text = git(root, ['cat-file', 'blob', blobs.get(path)?.id ?? '']);
    if (text === undefined)
      throw new MemtollError(
        `This clone lacks ${path} at ${commit}. Run "git fetch --refetch", or clone without --filter.`,
      );
    return text;
  });
  const findEntry = (path: string): RepositoryEntry =>
    blobs.get(path)?.isLink ? { link: read(path) } : { type: 'file', sizeBytes: Buffer.byteLength(read(path)) };
  return { paths: [...blobs.keys()], findEntry, read };
}

export function createRepositoryDisk(root: string, listing: FileList): Disk {
  const files = new Set(listing.paths);
  const folders = new Map<string, Set<string>>([['', new Set()]]);
  for (const path of files) {
    for (let child = path, isNew = true; child !== '' && isNew; ) {
      const parent = child.slice(0, Math.max(0, child.lastIndexOf('/')));
      isNew = !folders.has(parent);
      folders.set(parent, (folders.get(parent) ?? new Set<string>()).add(posix.basename(child)));
      child = parent;
    }
  }

  /** Follows links, and gives `undefined` for one that leaves the repository or loops. */
  const follow = (path: string, hops: number = 0): string | undefined => {
    if (hops > MAX_LINK_HOPS || path === '..' || path.startsWith('../')) return undefined;
    const parts = path.split('/').filter((part) => part !== '' && part !== '.');
    for (let depth = 1; depth <= parts.length; depth++) {
      const prefix = parts.slice(0, depth).join('/');
      const entry = files.has(prefix) ? listing.findEntry(prefix) : undefined;
      if (!entry || !('link' in entry)) continue;
      return posix.isAbsolute(entry.link)
        ? undefined
        : follow(posix.join(posix.dirname(prefix), entry.link, ...parts.slice(depth)), hops + 1);
    }
    return parts.join('/');
  };
  const locate = (path: string): string | undefined =>
    isInside(path, root) ? follow(relativeTo(path, root)) : undefined;

  return {
    inspect(path) {
      const found = locate(path);
      if (found !== undefined && folders.has(found)) return { type: 'folder' };
      const entry = found !== undefined && files.has(found) ? listing.findEntry(found) : undefined;
      if (entry && 'type' in entry) return entry;
      const own = files.has(relativeTo(path, root)) ? listing.findEntry(relativeTo(path, root)) : undefined;
      return own && 'link' in own ? { type: 'dangling' } : undefined;
    },
    realPath: (path) => (locate(path) === undefined ? path : join(root, locate(path) as string)),
    list: (folder) => [...(folders.get(locate(folder) ?? '..') ?? [])].sort(),
    read: (path) => listing.read(locate(path) ?? ''),
  };
}
