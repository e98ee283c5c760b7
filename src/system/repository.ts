import { basename, dirname, join, resolve } from 'node:path';
import { readText, resolveLinks, tryStat } from './files.js';

export interface Repository {
  root: string;
  /** Differs from `root` in a linked worktree. */
  mainRoot: string;
}

/** A folder and each of its parents, the folder first. */
export const listAncestors = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...listAncestors(dirname(folder))];

/** Reads git's own files, because starting git would cost a hook more than all its other work. */
export function findRepository(folder: string): Repository | undefined {
  const root = listAncestors(folder).find((candidate) => tryStat(join(candidate, '.git')));
  if (root === undefined) return undefined;
  const link = readText(join(root, '.git'))
    ?.match(/^gitdir: (.+)$/m)?.[1]
    ?.trim();
  const common = link && readText(resolve(root, link, 'commondir'))?.trim();
  if (!link || !common) return { root, mainRoot: root };
  const shared = resolveLinks(resolve(root, link, common));
  return { root, mainRoot: basename(shared) === '.git' ? dirname(shared) : shared };
}
