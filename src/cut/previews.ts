// What the user was last shown, so that a later command acts on the same thing. It cannot be worked out again.

import { join } from 'node:path';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { listFolder, readFields, resolveLinks, tryStat } from '../system/files.js';
import { hashText } from '../system/hash.js';
import type { Locations } from '../system/locations.js';
import { hideFromGit, removeIfEmpty, removeQuietly, writePrivate } from '../system/private-files.js';
import { DAY_MS } from '../system/time.js';
import type { OpenFile } from './edit/source.js';

const FORMAT = 1;
const KEPT_MS = 30 * DAY_MS;
const OWN_FILE = /^[\da-z]+\.preview\.json$/;

const previewsFolder = (where: Locations): string => join(where.state, 'previews');
const locatePreview = (where: Locations, key: string): string =>
  join(previewsFolder(where), `${hashText(key)}.preview.json`);

/** Deletes the previews that are older than `ageMs`. */
export function removePreviews(where: Locations, ageMs: number = Number.NEGATIVE_INFINITY): void {
  for (const { name } of listFolder(previewsFolder(where))) {
    const path = join(previewsFolder(where), name);
    if (OWN_FILE.test(name) && Date.now() - (tryStat(path)?.mtimeMs ?? 0) > ageMs) removeQuietly(path);
  }
  removeIfEmpty(previewsFolder(where));
}

/** A read-only disk must not keep the preview from being shown, so it never throws. */
export function savePreview(where: Locations, key: string, value: unknown): void {
  try {
    removePreviews(where, KEPT_MS);
    hideFromGit(previewsFolder(where));
    writePrivate(locatePreview(where, key), JSON.stringify({ format: FORMAT, key, at: Date.now(), value }));
  } catch {
    removeQuietly(locatePreview(where, key));
  }
}

export function readPreview(where: Locations, key: string, maxAgeMs: number = KEPT_MS): unknown {
  const saved = readFields(locatePreview(where, key));
  return saved.format === FORMAT && saved.key === key && Date.now() - Number(saved.at) < maxAgeMs
    ? saved.value
    : undefined;
}

const makeFileKey = (path: string): string => `file ${resolveLinks(path)}`;

export const notePreview = (where: Locations, { source, bytes }: OpenFile): void =>
  savePreview(where, makeFileKey(source.path), computeDigest(bytes));

export const removePreview = (where: Locations, key: string): void => removeQuietly(locatePreview(where, key));

export const forgetPreview = (where: Locations, path: string): void => removePreview(where, makeFileKey(path));

export function requireAsPreviewed(where: Locations, { source, bytes }: OpenFile): void {
  const digest = readPreview(where, makeFileKey(source.path), DAY_MS);
  if (digest !== undefined && digest !== computeDigest(bytes))
    throw new MemtollError(
      `${source.path} changed since the preview. Nothing was written; run the command without --apply to see the new diff.`,
    );
}
