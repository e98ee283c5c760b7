import { join, posix } from 'node:path';
import { MemtollError } from '../system/errors.js';
import { isInside, relativeTo } from '../system/paths.js';
import type { Disk } from './disk.js';
import type { FileList } from './repository-files.js';

const MAX_LINK_HOPS = 40;

export function createRepositoryDisk(root: string, { files, absent }: FileList): Disk {
  const folders = new Map<string, Set<string>>([['', new Set()]]);
  for (const path of [...files.keys(), ...absent.keys()]) {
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
      // Counting nothing for files that are not here would let any budget pass.
      if (absent.has(prefix)) throw new MemtollError(absent.get(prefix) as string);
      const entry = files.get(prefix)?.findEntry();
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
      const entry = found === undefined ? undefined : files.get(found)?.findEntry();
      if (entry && 'type' in entry) return entry;
      const own = files.get(relativeTo(path, root))?.findEntry();
      return own && 'link' in own ? { type: 'dangling' } : undefined;
    },
    realPath: (path) => (locate(path) === undefined ? path : join(root, locate(path) as string)),
    list: (folder) => [...(folders.get(locate(folder) ?? '..') ?? [])].sort(),
    read: (path) => files.get(locate(path) ?? '')?.read(),
  };
}
