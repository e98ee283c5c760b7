import { join } from 'node:path';
import * as z from 'zod/mini';
import { PROJECT_CONFIG_FILE, USER_CONFIG_FILE } from '../../config/config.js';
import { readConfigFile } from '../../config/read-config.js';
import { type ConfigFile, getConfigSchema } from '../../config/schema.js';
import type { Caller } from '../../project/caller.js';
import { print, renderJson } from '../../terminal/terminal.js';

const USER_KEYS = ['previousStatusLineTimeoutMs', 'from', 'prices', 'priceMultiplier'] as const;
const PROJECT_KEYS = ['check'] as const;

interface ReadFile {
  path: string;
  settings: ConfigFile;
}

const readFile = (path: string): ReadFile => ({ path, settings: readConfigFile(path) });

const warnOfMisplaced = (keys: readonly (keyof ConfigFile)[], file: ReadFile, rightFile: ReadFile): string[] =>
  keys
    .filter((key) => key in file.settings)
    .map((key) => `"${key}" has no effect in ${file.path}. Move it to ${rightFile.path}.`);

function describeFiles(caller: Caller): object {
  const user = readFile(join(caller.where.state, USER_CONFIG_FILE));
  const project = readFile(join(caller.cwd, PROJECT_CONFIG_FILE));
  return {
    files: [user, project],
    warnings: [...warnOfMisplaced(PROJECT_KEYS, user, project), ...warnOfMisplaced(USER_KEYS, project, user)],
  };
}

export function run(caller: Caller, options: { schema?: boolean }): void {
  print(
    options.schema ? JSON.stringify(z.toJSONSchema(getConfigSchema()), null, 2) : renderJson(describeFiles(caller)),
  );
}
