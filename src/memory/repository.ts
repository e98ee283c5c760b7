import { basename, dirname, join, resolve } from 'node:path';
import { readText, realPathOf, statOf } from '../platform/files.js';

export interface Repository {
  root: string;
  /** Differs from `root` in a linked worktree. */
  mainRoot: string;
}

/** A folder and each of its parents, the folder first. */
export const ancestorsOf = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];

/** Reads git's own files, because starting git would cost a hook more than all its other work. */
export function findRepository(folder: string): Repository | undefined {
  const root = ancestorsOf(folder).find((candidate) => statOf(join(candidate, '.git')));
  if (root === undefined) return undefined;
  const link = /^gitdir: (.+)$/m.exec(readText(join(root, '.git')) ?? '')?.[1]?.trim();
  const common = link && readText(resolve(root, link, 'commondir'))?.trim();
  if (!link || !common) return { root, mainRoot: root };
  const shared = realPathOf(resolve(root, link, common));
  return { root, mainRoot: basename(shared) === '.git' ? dirname(shared) : shared };
}
