// What history needs to know of a session's project. Nothing here depends on the folder that the command runs in.
import { join } from 'node:path';
import { type Config, DEFAULT_CONFIG, isCaptureFolder, PROJECT_CONFIG_FILE } from '../config/config.js';
import { readConfig, readConfigFile } from '../config/read-config.js';
import type { SessionRecord } from '../ledger/session.js';
import { errorText } from '../system/errors.js';
import { tryStat } from '../system/files.js';
import { hashText } from '../system/hash.js';
import type { Locations } from '../system/locations.js';
import { memoize } from '../system/memoize.js';
import type { ProjectSettings } from './stored-session.js';
import { identifyRepository } from './worktrees.js';

export interface ProjectFacts {
  /** Changes when anything below does. */
  stamp: string;
  repository: SessionRecord['repository'];
  /** `undefined` when the folder is gone, or its config cannot be read. */
  settings?: ProjectSettings;
  rules: Config['rules'];
  isCapture: boolean;
}

/** `remembered` stands in for settings that can no longer be read. */
export type DescribeProject = (folder: string, remembered?: ProjectSettings) => ProjectFacts;

/** One mistake in a config file must not hide every project's figures. */
export function orWarn<Value>(read: () => Value, warn: (message: string) => void): Value | undefined {
  try {
    return read();
  } catch (error) {
    warn(errorText(error));
    return undefined;
  }
}

export function createProjectReader(where: Locations, warn: (message: string) => void): DescribeProject {
  const readSettings = (folder: string): ProjectSettings => {
    const { pointed, memoryServers, captureFolders } = readConfigFile(join(folder, PROJECT_CONFIG_FILE));
    return { pointed, memoryServers, captureFolders };
  };
  const describe = (folder: string, settings: ProjectSettings | undefined): ProjectFacts => {
    const repository = identifyRepository(folder);
    const config = orWarn(() => readConfig(where, folder || undefined, settings ?? {}), warn) ?? DEFAULT_CONFIG;
    const [rules, isCapture] = [config.rules, isCaptureFolder(config, folder)];
    // A session whose launch memory was unknown is read again once the project has files that can stand in.
    const hasMemory = ['CLAUDE.md', 'AGENTS.md', '.claude'].some((name) => tryStat(join(folder, name)));
    return {
      stamp: hashText(JSON.stringify([repository, rules, isCapture, hasMemory])),
      repository,
      settings,
      rules,
      isCapture,
    };
  };
  const describeToday = memoize((folder: string) =>
    describe(folder, tryStat(folder) && orWarn(() => readSettings(folder), warn)),
  );
  return (folder, remembered) => {
    const today = describeToday(folder);
    return today.settings || !remembered ? today : { ...describe(folder, remembered), stamp: today.stamp };
  };
}
