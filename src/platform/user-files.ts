import { accessSync, constants, mkdirSync, readlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode, errorText, MemtollError } from '../text/errors.js';
import { realPathOf, statOf } from './files.js';

/** A link whose target does not exist yet must stay a link. */
function targetOf(path: string): string {
  if (statOf(path)) return realPathOf(path);
  try {
    return resolve(realPathOf(dirname(path)), readlinkSync(path));
  } catch {
    return path;
  }
}

/** Replaces a file of the user's in one step, through any link, keeping its mode and owner. */
export function replaceFile(path: string, content: string | Buffer): void {
  try {
    const target = targetOf(path);
    // A rename would go round the protection of a read-only file.
    if (statOf(target)) accessSync(target, constants.W_OK);
    mkdirSync(dirname(target), { recursive: true });
    writeFileAtomic.sync(target, content);
  } catch (error) {
    throw new MemtollError(
      `Cannot write ${path} (${errorCode(error) ?? errorText(error)}). Make it writable or free some space; it was not changed.`,
    );
  }
}
