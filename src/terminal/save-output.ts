// The one way for a command to write to the file that `--out` names.

import { lstatSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { settingsPath } from '../claude/settings.js';
import { USER_CONFIG_FILE } from '../config/config.js';
import { isInMemoryFolder, isInstructionsFile } from '../memory/kinds.js';
import { MemtollError } from '../system/errors.js';
import { readText, resolveExistingLinks, tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { replaceFile } from '../system/user-files.js';

const SETTINGS_FILE =
  /[\\/](?:\.claude[^\\/]*[\\/]settings(?:\.local)?|managed-settings|\.claude|\.mcp|\.memtoll)\.json$/i;

/** It replaces only an empty file, or one that `isEarlierOutput` takes for a `what` of memtoll's. */
export function saveOutput(
  where: Locations,
  path: string,
  text: string,
  what: string,
  isEarlierOutput: (text: string) => boolean,
): void {
  const refuse = (problem: string): never => {
    throw new MemtollError(`${path} ${problem}. Nothing was written; give --out another file.`);
  };
  const stats = tryStat(path);
  const ownSettings = [settingsPath('user', where, where.home), join(where.state, USER_CONFIG_FILE)];
  const isReadByClaude = (each: string): boolean =>
    isInstructionsFile(each) ||
    isInMemoryFolder(each, [join(where.claude, 'rules')]) ||
    SETTINGS_FILE.test(each) ||
    ownSettings.includes(each);
  if ([path, resolveExistingLinks(path)].some(isReadByClaude)) refuse('is the place of a memory or settings file');
  if (!tryStat(dirname(path))?.isDirectory()) refuse('lies in a folder that does not exist');
  if (stats?.isDirectory()) refuse('is a folder');
  if (!stats && lstatSync(path, { throwIfNoEntry: false })) refuse('is a link that leads nowhere');
  if (stats?.isFile() && stats.size > 0 && !isEarlierOutput(readText(path, Number.POSITIVE_INFINITY) ?? ''))
    refuse(`exists and is not a ${what}`);
  // A device or a pipe, such as /dev/stdout, cannot be swapped for a new file.
  if (stats && (!stats.isFile() || path.startsWith('/dev/'))) writeFileSync(path, text);
  else replaceFile(path, text, where);
}
