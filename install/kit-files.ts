import { join } from 'node:path';
import {
  ARCHIVER_BUNDLE,
  DEFERRED_BUNDLE,
  HOOK_BUNDLES,
  STATUS_LINE_BUNDLE,
  STATUS_LINE_CODE,
} from '../src/kit/bundles.js';
import { readText } from '../src/platform/files.js';
import type { Locations } from '../src/platform/locations.js';
import { writePrivate } from '../src/platform/private-files.js';
import { MemtollError } from '../src/text/errors.js';
import { KIT_FOLDER, type Runtime } from './commands.js';

const BUNDLES = [
  DEFERRED_BUNDLE,
  ARCHIVER_BUNDLE,
  STATUS_LINE_CODE,
  STATUS_LINE_BUNDLE,
  ...Object.values(HOOK_BUNDLES),
];

export const kitFolderOf = (where: Locations): string => join(where.state, KIT_FOLDER);

export const runtimeOf = (where: Locations): Runtime => ({
  platform: process.platform,
  nodePath: process.execPath,
  kitFolder: kitFolderOf(where),
  stateFolder: where.env.MEMTOLL_HOME ? where.state : undefined,
});

function shippedBundle(shippedFolder: string, name: string): string {
  const code = readText(join(shippedFolder, name));
  if (code === undefined)
    throw new MemtollError(
      `${join(shippedFolder, name)} is missing. Run "npm run build", or install the package again.`,
    );
  return code;
}

/** The bundles whose installed copy is missing or differs from this version's. */
export const outdatedBundles = (where: Locations, shippedFolder: string): string[] =>
  BUNDLES.filter((name) => readText(join(kitFolderOf(where), name)) !== shippedBundle(shippedFolder, name));

/** The package may live in a cache that gets cleared, so the client runs these copies. */
export function copyBundles(where: Locations, shippedFolder: string): void {
  for (const name of outdatedBundles(where, shippedFolder))
    writePrivate(join(kitFolderOf(where), name), shippedBundle(shippedFolder, name));
}
