import { readFileSync } from 'node:fs';
import { MAX_TEXT_BYTES, statOf } from '../platform/files.js';
import { errorCode, MemtollError } from '../text/errors.js';

/** Reads a file that the user named, or says why it cannot be. */
export function readNamedFile(path: string): Buffer {
  const stats = statOf(path);
  if (!stats) throw new MemtollError(`${path} does not exist. Check the path.`);
  if (!stats.isFile()) throw new MemtollError(`${path} is not a regular file. Name a text file.`);
  if (stats.size > MAX_TEXT_BYTES)
    throw new MemtollError(`${path} is larger than the limit of 64 MiB. Name a smaller file.`);
  try {
    return readFileSync(path);
  } catch (error) {
    throw new MemtollError(`Cannot read ${path} (${errorCode(error)}). Check its permissions.`);
  }
}

export function readNamedText(path: string): string {
  const bytes = readNamedFile(path);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes('\0')) throw new MemtollError(`${path} is not text. Name a text file.`);
  return text;
}
