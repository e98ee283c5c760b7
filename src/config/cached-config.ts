import { join } from 'node:path';
import type { LoadDeferred } from '../kit/bundles.js';
import { readFields, stampOf } from '../platform/files.js';
import { cacheFolder, type Locations } from '../platform/locations.js';
import { writeCache } from '../platform/private-files.js';
import { hashText } from '../text/hash.js';
import { fieldsOf } from '../text/json.js';
import { type Config, DEFAULT_CONFIG, PROJECT_CONFIG_FILE, USER_CONFIG_FILE } from './config.js';

const CACHE_FORMAT = 1;

export interface CheckedConfig {
  config: Config;
  isValid: boolean;
}

/** For hooks and the status line: the files are validated only when they change, and a mistake falls back to the defaults. */
export function cachedConfig(where: Locations, project: string, loadDeferred: LoadDeferred): CheckedConfig {
  const stamps = [stampOf(join(where.state, USER_CONFIG_FILE)), stampOf(join(project, PROJECT_CONFIG_FILE))];
  if (stamps.every((each) => each === '')) return { config: DEFAULT_CONFIG, isValid: true };
  const path = join(cacheFolder(where), `config-${hashText(project)}.json`);
  const stamp = [CACHE_FORMAT, ...stamps].join();
  const cached = readFields(path);
  if (cached.stamp === stamp) return { config: { ...DEFAULT_CONFIG, ...fieldsOf(cached.config) }, isValid: true };
  try {
    const config = loadDeferred().readConfig(where, project);
    writeCache(path, { stamp, config });
    return { config, isValid: true };
  } catch {
    return { config: DEFAULT_CONFIG, isValid: false };
  }
}
