// The one store for whatever can be computed again. An entry counts only while its stamp still matches.
import { join } from 'node:path';
import { listFolder, readText } from './files.js';
import { hashText } from './hash.js';
import { asFields, parseJson } from './json.js';
import { cacheFolder, type Locations } from './locations.js';
import { appendPrivate, removeQuietly, writePrivate } from './private-files.js';

/** The build fills this in, so that no entry outlives the code that wrote it. */
export const BUILD_ID = process.env.MEMTOLL_BUILD_ID ?? 'unbuilt';
/** It tells memtoll's entries from other files in the folder. */
const CACHE_SUFFIX = '.memtoll-cache';
const MAX_APPENDED_CHARACTERS = 100_000;

export interface CacheEntry<Value> {
  /** `undefined` when the entry is missing, damaged or out of date. */
  read(): Value | undefined;
  /** A full or read-only disk only costs time, so it never throws. */
  write(value: Value): void;
  /** The same for a value that changes often, after `read`. It adds a line, which is quicker than replacing the file. */
  update(value: Value): void;
  /** Reads the value, or else computes and stores it. */
  readOr(compute: () => Value): Value;
  remove(): void;
}

export const locateCache = (where: Locations, key: string): string =>
  join(cacheFolder(where), hashText(key) + CACHE_SUFFIX);

/** `key` says what is kept, and `stamp` what it was computed from. The value must survive JSON. */
export function openCache<Value>(where: Locations, key: string, stamp: string = ''): CacheEntry<Value> {
  const path = locateCache(where, key);
  let fileCharacters = 0;
  const read = (): Value | undefined => {
    const text = readText(path) ?? '';
    fileCharacters = text.length;
    const entry = asFields(parseJson(text.slice(text.lastIndexOf('\n') + 1)));
    return entry.format === BUILD_ID && entry.key === key && entry.stamp === stamp ? (entry.value as Value) : undefined;
  };
  const write = (value: Value, save: typeof appendPrivate = writePrivate): void => {
    try {
      save(path, `\n${JSON.stringify({ format: BUILD_ID, key, stamp, value })}`);
    } catch {
      // A value that cannot be saved is computed again next time.
    }
  };
  const update = (value: Value): void =>
    write(value, fileCharacters > 0 && fileCharacters < MAX_APPENDED_CHARACTERS ? appendPrivate : writePrivate);
  const readOr = (compute: () => Value): Value => {
    const known = read();
    if (known !== undefined) return known;
    const value = compute();
    write(value);
    return value;
  };
  return { read, write, update, readOr, remove: () => removeQuietly(path) };
}

/** Every entry, and what killed writers left of one. */
export const listCacheFiles = (where: Locations): string[] =>
  listFolder(cacheFolder(where))
    .filter(({ name }) => name.replace(/\.\d+\.partial$/, '').endsWith(CACHE_SUFFIX))
    .map(({ name }) => join(cacheFolder(where), name));
