import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from './errors.js';
import { readText, resolveExistingLinks } from './files.js';
import { findRepository } from './repository.js';

/** Node writes text in one native call only when its encoding is named. */
const PRIVATE_FILE = { mode: 0o600, encoding: 'utf8' } as const;
export const PARTIAL_SUFFIX = '.partial';
const namePartialFile = (path: string): string => `${path}.${process.pid}${PARTIAL_SUFFIX}`;

function inPrivateFolder(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write();
  }
}

/** Readers see the old file or the new one. There is no lock to go stale: the last writer wins. */
export function writePrivate(path: string, content: string | Uint8Array): void {
  const partial = namePartialFile(path);
  try {
    inPrivateFolder(path, () => writeFileSync(partial, content, PRIVATE_FILE));
    renameSync(partial, path);
  } catch (error) {
    removeQuietly(partial);
    throw error;
  }
}

/** One write in append mode, so that lines from concurrent processes never mix. */
export function appendPrivate(path: string, line: string): void {
  inPrivateFolder(path, () => writeFileSync(path, line, { ...PRIVATE_FILE, flag: 'a' }));
}

export function removeQuietly(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // The next tidy-up tries again.
  }
}

/** What `hideFromGit` wrote does not count as content. */
export function removeIfEmpty(folder: string): void {
  try {
    const ignoreFile = join(folder, '.gitignore');
    if (readdirSync(folder).length === 1 && readText(ignoreFile) === IGNORE_ALL) rmSync(ignoreFile);
    rmdirSync(folder);
  } catch {
    // The folder still holds files.
  }
}

/** As a folder's .gitignore, it keeps the folder and itself out of git, whatever the rules above it say. */
export const IGNORE_ALL = '# memtoll keeps private text here.\n*\n';

/** For a folder of copies of the user's files, since memtoll's own folder may lie in a dotfiles repository. */
export function hideFromGit(folder: string): void {
  if (findRepository(resolveExistingLinks(folder)) && !existsSync(join(folder, '.gitignore')))
    writePrivate(join(folder, '.gitignore'), IGNORE_ALL);
}
