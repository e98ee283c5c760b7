import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errorCode, MemtollError } from './errors.js';
import { MAX_TEXT_BYTES, tryStat } from './files.js';

/** Reads a file that the user named, or says why it cannot be. */
export function readNamedFile(path: string, maxBytes: number = MAX_TEXT_BYTES): Buffer {
  const stats = tryStat(path);
  if (!stats) throw new MemtollError(`${path} does not exist. Check the path.`);
  if (!stats.isFile()) throw new MemtollError(`${path} is not a regular file. Name a text file.`);
  if (stats.size > maxBytes)
    throw new MemtollError(`${path} is larger than the limit of ${maxBytes / 2 ** 20} MiB. Name a smaller file.`);
  try {
    return readFileSync(path);
  } catch (error) {
    throw new MemtollError(`Cannot read ${path} (${errorCode(error)}). Check its permissions.`);
  }
}

/** UTF-8, or the UTF-16 that a byte-order mark announces. */
export function readNamedText(path: string, maxBytes?: number): string {
  const text = legacyHookDecode(readNamedFile(path, maxBytes), 'utf-8');
  if (text.includes('\0')) throw new MemtollError(`${path} is not text. Name a text file.`);
  return text;
}
