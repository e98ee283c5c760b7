// What the user was last shown, so that --apply acts on the same text.
import { type CacheEntry, openCache } from '../system/cache.js';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { resolveLinks } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { DAY_MS } from '../system/time.js';

const openPreview = (where: Locations, path: string): CacheEntry<{ at: number; digest: string }> =>
  openCache(where, `preview ${resolveLinks(path)}`);

export const notePreview = (where: Locations, path: string, bytes: Buffer): void =>
  openPreview(where, path).write({ at: Date.now(), digest: computeDigest(bytes) });

export const forgetPreview = (where: Locations, path: string): void => openPreview(where, path).remove();

export function requireAsPreviewed(where: Locations, path: string, bytes: Buffer): void {
  const preview = openPreview(where, path).read();
  if (preview && preview.at > Date.now() - DAY_MS && preview.digest !== computeDigest(bytes))
    throw new MemtollError(
      `${path} changed since the preview. Nothing was written; run the command without --apply to see the new diff.`,
    );
}
