import { join } from 'node:path';
import { type Config, DEFAULT_CONFIG, PROJECT_CONFIG_FILE, USER_CONFIG_FILE } from '../src/config/config.js';
import { openCache } from '../src/system/cache.js';
import { stampFile } from '../src/system/files.js';
import type { Locations } from '../src/system/locations.js';
import { findRepository } from '../src/system/repository.js';
import type { LoadDeferred } from './load-deferred.js';

export interface CheckedConfig {
  config: Config;
  isValid: boolean;
}

/** Validates the config files only when they change. A mistake in one falls back to the defaults. */
export function readCachedConfig(where: Locations, project: string, loadDeferred: LoadDeferred): CheckedConfig {
  const projectFiles = [project, findRepository(project)?.root ?? project].map((folder) =>
    join(folder, PROJECT_CONFIG_FILE),
  );
  const stamps = [join(where.state, USER_CONFIG_FILE), ...projectFiles].map(stampFile);
  if (stamps.every((stamp) => stamp === '')) return { config: DEFAULT_CONFIG, isValid: true };
  try {
    const cache = openCache<Config>(where, `checked config ${project}`, stamps.join());
    return { config: cache.readOr(() => loadDeferred().readConfig(where, project)), isValid: true };
  } catch {
    return { config: DEFAULT_CONFIG, isValid: false };
  }
}
