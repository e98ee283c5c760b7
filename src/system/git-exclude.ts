// Keeps one of the user's own files in a project out of git, without changing anything that the team shares.

import { dirname, resolve } from 'node:path';
import { MemtollError } from './errors.js';
import { readBytes, resolveExistingLinks, tryStat } from './files.js';
import { askGitStatus, git, isTracked } from './git.js';
import { escapeGlob } from './glob.js';
import type { Locations } from './locations.js';
import { relativeTo } from './paths.js';
import { shellWord } from './plain-text.js';
import { findRepository } from './repository.js';
import { replaceFile } from './user-files.js';

const MARK = '# memtoll: this file is yours alone';

export function requireUntracked(path: string): void {
  if (isTracked(path))
    throw new MemtollError(
      `git tracks ${path}, so what is meant for you alone would be committed. Run "git rm --cached ${shellWord(path)}" first.`,
    );
}

function findExcludeEntry(path: string): { file: string; entry: string } | undefined {
  const real = resolveExistingLinks(path);
  const root = findRepository(dirname(real))?.root;
  const file = root && git(root, ['rev-parse', '--git-path', 'info/exclude'])?.trim();
  return file ? { file: resolve(root, file), entry: `\n${MARK}\n/${escapeGlob(relativeTo(real, root))}\n` } : undefined;
}

export function excludeFromGit(path: string, where: Locations): void {
  const found = askGitStatus([path]).get(path) === 'shared' && findExcludeEntry(path);
  if (found)
    replaceFile(found.file, Buffer.concat([readBytes(found.file) ?? Buffer.alloc(0), Buffer.from(found.entry)]), where);
}

/** Takes back `excludeFromGit`, once the file is gone. */
export function forgetExcluded(path: string, where: Locations): void {
  const found = !tryStat(path) && findExcludeEntry(path);
  const bytes = found && readBytes(found.file);
  const at = bytes ? bytes.indexOf(found.entry) : -1;
  if (bytes && at >= 0)
    replaceFile(
      found.file,
      Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + Buffer.byteLength(found.entry))]),
      where,
    );
}
