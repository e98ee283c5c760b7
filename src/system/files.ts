import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asFields, type Fields, parseJson } from './json.js';

export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Also for a path that does not exist yet. */
export const resolveExistingLinks = (path: string): string =>
  tryStat(path) || dirname(path) === path
    ? resolveLinks(path)
    : join(resolveExistingLinks(dirname(path)), basename(path));

export const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** Reads regular files only, since a pipe or device would never end. */
export function readText(path: string, maxBytes: number = MAX_TEXT_BYTES): string | undefined {
  const stats = tryStat(path);
  if (!stats?.isFile() || stats.size > maxBytes) return undefined;
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

/** A missing or damaged file has no fields. */
export const readFields = (path: string): Fields => asFields(parseJson(readText(path) ?? 'null'));

/** Changes whenever the file does. */
export function stampFile(path: string): string {
  const stats = tryStat(path);
  return stats ? `${stats.size}@${stats.mtimeMs}` : '';
}

export const readBytes = (path: string): Buffer | undefined =>
  tryStat(path)?.isFile() ? readFileSync(path) : undefined;
