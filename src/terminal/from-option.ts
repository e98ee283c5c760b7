import { Option } from '@commander-js/extra-typings';
import type { Caller } from '../project/caller.js';
import { MemtollError } from '../system/errors.js';
import { tryStat } from '../system/files.js';
import { resolvePath } from '../system/paths.js';

export const fromOption = (): Option<'--from <dir...>'> =>
  new Option('--from <dir...>', 'count the sessions of other config folders or copied history folders too');

/** Makes every reading of history include the folders given to `--from`. */
export function includeFolders(caller: Caller, typed: readonly string[] = []): Caller {
  const folders = typed.map((folder) => resolvePath(folder, { cwd: caller.cwd, home: caller.where.home }));
  const missing = folders.find((folder) => !tryStat(folder)?.isDirectory());
  if (missing)
    throw new MemtollError(
      `--from: ${missing} is not a folder. Name a Claude Code config folder, or a copy of memtoll's history folder.`,
    );
  return { ...caller, where: { ...caller.where, otherFolders: [...(caller.where.otherFolders ?? []), ...folders] } };
}
