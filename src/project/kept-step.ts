// A project's best next step takes a second or more to find, so it is kept until the project's files change.

import { join } from 'node:path';
import { listSettingsPaths, SETTINGS_SCOPES } from '../claude/settings.js';
import { PROJECT_CONFIG_FILE, USER_CONFIG_FILE } from '../config/config.js';
import type { NextStep } from '../figures/summary.js';
import { type CacheEntry, openCache } from '../system/cache.js';
import { stampFile } from '../system/files.js';
import type { Locations } from '../system/locations.js';

interface KeptStep {
  step: NextStep | null;
  at: number;
  launchPaths: string[];
  stamp: string;
}

function stampProject(where: Locations, folder: string, launchPaths: readonly string[]): string {
  const settings = SETTINGS_SCOPES.flatMap((scope) => listSettingsPaths(scope, where, folder));
  const configs = [join(where.state, USER_CONFIG_FILE), join(folder, PROJECT_CONFIG_FILE)];
  return [...launchPaths, ...settings, ...configs].map(stampFile).join();
}

const openStep = (where: Locations, folder: string): CacheEntry<KeptStep> => openCache(where, `next step ${folder}`);

export const keepStep = (where: Locations, folder: string, launchPaths: string[], step: NextStep | null): void =>
  openStep(where, folder).write({ step, at: Date.now(), launchPaths, stamp: stampProject(where, folder, launchPaths) });

export function readKeptStep(where: Locations, folder: string): KeptStep | undefined {
  const kept = openStep(where, folder).read();
  return kept?.stamp === stampProject(where, folder, kept?.launchPaths ?? []) ? kept : undefined;
}
