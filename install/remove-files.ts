// memtoll's folder may be shared, or be ~/.claude itself. A file goes only when its name or content shows it to be ours.
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { USER_CONFIG_FILE } from '../src/config/config.js';
import { getConfigSchema } from '../src/config/schema.js';
import { listCacheFiles } from '../src/system/cache.js';
import { listFolder, readFields, readText, tryStat } from '../src/system/files.js';
import type { Locations } from '../src/system/locations.js';
import { removeIfEmpty } from '../src/system/private-files.js';
import { exactCountsPath } from '../src/tokens/exact-counts.js';
import { KIT_FILES, kitFolderPath } from './kit-files.js';
import { listBackups, listReceiptFiles } from './receipts.js';

const listFiles = (folder: string): string[] =>
  listFolder(folder).flatMap((entry) => (entry.isFile() ? [join(folder, entry.name)] : []));

/** Deletes the files, and the folders that this leaves empty. */
function removeFiles(paths: readonly string[]): void {
  for (const path of paths) rmSync(path, { force: true });
  for (const folder of new Set(paths.map(dirname))) removeIfEmpty(folder);
}

export function removeCache(where: Locations): void {
  removeFiles(listCacheFiles(where));
}

export function removeKit(where: Locations): void {
  const isOurs = (path: string): boolean => KIT_FILES.includes(basename(path).replace(/\.\d+\.partial$/, ''));
  removeFiles(listFiles(kitFolderPath(where)).filter(isOurs));
}

/** The user writes this file, and many programs have one of its name. */
function isOurConfig(where: Locations, path: string): boolean {
  if (where.state === join(where.claude, 'memtoll')) return tryStat(path)?.isFile() === true;
  const fields = readFields(path);
  return Object.keys(fields).some((key) => key !== '$schema') && getConfigSchema().safeParse(fields).success;
}

/** Deletes the receipts, the backups, the config and the exact token counts. */
export function removeSettingsFiles(where: Locations): void {
  const [config, counts] = [join(where.state, USER_CONFIG_FILE), exactCountsPath(where)];
  removeFiles([...listReceiptFiles(where), ...listBackups(where)]);
  if (isOurConfig(where, config)) rmSync(config);
  if (/^\{"format":\d+,"counts":/.test(readText(counts) ?? '')) rmSync(counts);
}
