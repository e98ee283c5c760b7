// The one way to write a user's file: beside it, then into its place in one step.

import type { Stats } from 'node:fs';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describeCause, errorCode, MemtollError } from './errors.js';
import { resolveLinks, tryStat } from './files.js';
import type { Locations } from './locations.js';
import { IGNORE_ALL } from './private-files.js';
import { writeInPlace } from './write-in-place.js';

/** Git ignores this folder, so not even a kill leaves private text where `git add` would take it. */
const STAGING_FOLDER = '.memtoll-staging';

/** A link whose target does not exist yet must stay a link. */
function findTarget(path: string): string {
  if (tryStat(path)) return resolveLinks(path);
  try {
    return resolve(resolveLinks(dirname(path)), readlinkSync(path));
  } catch {
    return path;
  }
}

/** Removes what a killed write left in a folder. */
export const removeStaging = (folder: string): void =>
  rmSync(join(folder, STAGING_FOLDER), { recursive: true, force: true });

function stage(target: string, content: Buffer, mode: number | undefined, putInPlace: (staged: string) => void): void {
  const folder = join(dirname(target), STAGING_FOLDER);
  removeStaging(dirname(target));
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, '.gitignore'), IGNORE_ALL);
    writeFileSync(join(folder, 'content'), content, { mode, flush: true });
    putInPlace(join(folder, 'content'));
  } finally {
    removeStaging(dirname(target));
  }
}

/** False where a new file cannot take the old one's place: it has hard links or another owner, or is a mount point. */
function trySwap(target: string, content: Buffer, { nlink, uid, gid, mode }: Stats): boolean {
  if (nlink > 1) return false;
  try {
    stage(target, content, mode, (staged) => {
      chownSync(staged, uid, gid);
      chmodSync(staged, mode);
      renameSync(staged, target);
    });
    return true;
  } catch (error) {
    if (['EPERM', 'EACCES', 'EBUSY', 'EROFS'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

/** Replaces a file's content, keeping its mode, its owner and every link to it. */
export function replaceFile(path: string, content: string | Buffer, where: Locations): void {
  try {
    const [target, bytes] = [findTarget(path), Buffer.from(content)];
    const stats = tryStat(target);
    // A rename would go round the protection of a read-only file.
    if (stats) accessSync(target, constants.W_OK);
    if (!stats) stage(target, bytes, undefined, (staged) => renameSync(staged, target));
    else if (!trySwap(target, bytes, stats)) writeInPlace(target, bytes, where);
  } catch (error) {
    throw new MemtollError(
      `Cannot write ${path} (${describeCause(error)}). Make it writable or free some space; it was not changed.`,
    );
  }
}

/** Makes a file, and never replaces one. */
export function createFile(path: string, content: Buffer, mode: number | undefined): void {
  try {
    stage(path, content, mode, (staged) => {
      if (lstatSync(path, { throwIfNoEntry: false })) throw new Error('it exists');
      renameSync(staged, path);
    });
  } catch (error) {
    throw new MemtollError(
      `Cannot create ${path} (${describeCause(error)}). Choose a new file in a writable folder; nothing was changed.`,
    );
  }
}
