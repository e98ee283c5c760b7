import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { type Fields, fieldsOf, parseJson } from '../text/json.js';

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

export const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** Reads regular files only, since a pipe or device would never end. */
export function readText(path: string, maxBytes: number = MAX_TEXT_BYTES): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > maxBytes) return undefined;
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

/** A missing or damaged file has no fields. */
export const readFields = (path: string): Fields => fieldsOf(parseJson(readText(path) ?? 'null'));

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.size}@${stats.mtimeMs}` : '';
}
