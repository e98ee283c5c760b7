// Copies a folder so that nothing written in the copy can reach the original.

import { constants, cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { cp, lstat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { resolveLinks, tryStat } from '../system/files.js';
import { isInside } from '../system/paths.js';

export interface CopyOptions {
  signal: AbortSignal;
  skips?(path: string): boolean;
  /** Told of each file and folder that is copied, with its real path if a link leads from it out of the tree. */
  onCopy?(path: string, outsidePath?: string): void;
}

/** Returns the links to folders outside, which stay links because such a folder could be of any size. */
export async function copyTree(from: string, to: string, { signal, skips, onCopy }: CopyOptions): Promise<string[]> {
  const links: string[] = [];
  const filter = async (path: string): Promise<boolean> => {
    signal.throwIfAborted();
    if (path !== from && (basename(path) === '.git' || skips?.(path))) return false;
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) links.push(path);
    else onCopy?.(path);
    return stats.isFile() || stats.isDirectory();
  };
  await cp(from, to, { recursive: true, filter, mode: constants.COPYFILE_FICLONE });
  const placeInCopy = (path: string): string => join(to, relative(from, path));
  const leadingOut: string[] = [];
  for (const link of links) {
    const [target, stats, copy] = [resolveLinks(link), tryStat(link), placeInCopy(link)];
    if (!stats?.isFile() && !stats?.isDirectory()) continue;
    mkdirSync(dirname(copy), { recursive: true });
    onCopy?.(link, isInside(target, from) ? undefined : target);
    if (isInside(target, from)) symlinkSync(relative(dirname(copy), placeInCopy(target)) || '.', copy);
    // A program may find its libraries from its own place, and a virtual environment's Python does.
    else if (stats.isFile() && stats.mode & 0o111 && basename(dirname(link)) === 'bin') symlinkSync(target, copy);
    else if (stats.isFile() || relative(from, link).split(sep).includes('.claude'))
      cpSync(target, copy, { recursive: true, dereference: true });
    else {
      symlinkSync(target, copy, 'junction');
      leadingOut.push(link);
    }
  }
  return leadingOut;
}
