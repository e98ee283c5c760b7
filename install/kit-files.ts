// The package may live in a cache that gets cleared, so the client runs copies of its scripts.
import { dirname, join } from 'node:path';
import { MemtollError } from '../src/system/errors.js';
import { readText, tryStat } from '../src/system/files.js';
import type { Locations } from '../src/system/locations.js';
import { writePrivate } from '../src/system/private-files.js';
import {
  ARCHIVER_BUNDLE,
  DEFERRED_BUNDLE,
  HOOK_BUNDLES,
  KIT_FOLDER,
  PREVIOUS_LINE_BUNDLE,
  PRINT_LINE_BUNDLE,
  STATUS_LINE_BUNDLE,
  WEIGH_BUNDLE,
} from './bundles.js';
import { NODE_FOLDER_FILE } from './commands.js';

/** Those that others load come first, so that a script never runs without them. */
const BUNDLES = [
  WEIGH_BUNDLE,
  DEFERRED_BUNDLE,
  ARCHIVER_BUNDLE,
  PREVIOUS_LINE_BUNDLE,
  PRINT_LINE_BUNDLE,
  STATUS_LINE_BUNDLE,
  ...Object.values(HOOK_BUNDLES),
];
export const KIT_FILES: readonly string[] = [...BUNDLES, NODE_FOLDER_FILE];

const NODE_FOLDER_LINE = `${dirname(process.execPath)}\n`;

export const kitFolderPath = (where: Locations): string => join(where.state, KIT_FOLDER);
const kitPath = (where: Locations, name: string): string => join(kitFolderPath(where), name);

function readShippedBundle(shippedFolder: string, name: string): string {
  const code = readText(join(shippedFolder, name));
  if (code === undefined)
    throw new MemtollError(
      `${join(shippedFolder, name)} is missing. Run "npm run build", or install the package again.`,
    );
  return code;
}

const listOutdatedBundles = (where: Locations, shippedFolder: string): string[] =>
  BUNDLES.filter((name) => readText(kitPath(where, name)) !== readShippedBundle(shippedFolder, name));

/** The files that are missing, or come from another version. */
export const listOutdatedFiles = (where: Locations, shippedFolder: string): string[] => [
  ...listOutdatedBundles(where, shippedFolder),
  ...(tryStat(kitPath(where, NODE_FOLDER_FILE)) ? [] : [NODE_FOLDER_FILE]),
];

export const isKitCurrent = (where: Locations, shippedFolder: string): boolean =>
  listOutdatedFiles(where, shippedFolder).length === 0 &&
  readText(kitPath(where, NODE_FOLDER_FILE)) === NODE_FOLDER_LINE;

export function updateKit(where: Locations, shippedFolder: string): void {
  for (const name of listOutdatedBundles(where, shippedFolder))
    writePrivate(kitPath(where, name), readShippedBundle(shippedFolder, name));
  writePrivate(kitPath(where, NODE_FOLDER_FILE), NODE_FOLDER_LINE);
}
