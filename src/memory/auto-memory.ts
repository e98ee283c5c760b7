import { isAbsolute, join } from 'node:path';
import { type ClientSettings, findSetting, readSwitch } from '../claude/settings.js';
import { listFolder } from '../system/files.js';
import { asString } from '../system/json.js';
import { type Locations, transcriptsFolder } from '../system/locations.js';
import { makePathSlug } from '../system/paths.js';
import { findRepository } from '../system/repository.js';
import { INDEX_FILE } from './kinds.js';
import type { LaunchSet } from './launch-set.js';
import type { FileFacts } from './loaded-text.js';

const MAX_FOLDER_NAME = 200;

/** The name of a project's folder under `projects`. */
function projectFolderName(where: Locations, project: string): string {
  if (where.env.CLAUDE_CONFIG_DIR && where.env.CLAUDE_CODE_PROJECT_DIR_NAME)
    return where.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  const name = makePathSlug(project.normalize('NFC'));
  if (name.length <= MAX_FOLDER_NAME) return name;
  // The client ends a long name with a hash of its own, so the folder is found by its start.
  const start = `${name.slice(0, MAX_FOLDER_NAME)}-`;
  return listFolder(transcriptsFolder(where)).find((entry) => entry.name.startsWith(start))?.name ?? start;
}

/** The variable wins over the setting, also when it says that auto memory is not disabled. */
export const isAutoMemoryOn = (where: Locations, settings: ClientSettings): boolean =>
  !(
    readSwitch('CLAUDE_CODE_DISABLE_AUTO_MEMORY', where, settings) ??
    findSetting(settings, 'autoMemoryEnabled') === false
  );

export function autoMemoryFolder(where: Locations, project: string, settings: ClientSettings): string {
  const chosen = asString(findSetting(settings, 'autoMemoryDirectory'))?.replace(/^~(?=[\\/])/, () => where.home);
  if (chosen && isAbsolute(chosen)) return join(chosen, '.');
  return join(
    transcriptsFolder(where),
    projectFolderName(where, findRepository(project)?.mainRoot ?? project),
    'memory',
  );
}

export const agentIndexPaths = (where: Locations, project: string): { agentType: string; path: string }[] =>
  [
    ...new Set([
      join(project, '.claude', 'agent-memory-local'),
      join(project, '.claude', 'agent-memory'),
      join(where.claude, 'agent-memory'),
    ]),
  ].flatMap((folder) =>
    listFolder(folder).map(({ name }) => ({ agentType: name, path: join(folder, name, INDEX_FILE) })),
  );

export type AutoMemory = Pick<LaunchSet, 'index' | 'hasAutoMemory' | 'agentIndexes'>;

/** Sizes the indexes as they would load now. No hook event reports them. */
export function readAutoMemory(
  where: Locations,
  project: string,
  settings: ClientSettings,
  readIndex: (path: string) => FileFacts | undefined,
): AutoMemory {
  if (!isAutoMemoryOn(where, settings)) return { hasAutoMemory: false, agentIndexes: [] };
  return {
    hasAutoMemory: true,
    index: readIndex(join(autoMemoryFolder(where, project, settings), INDEX_FILE)),
    agentIndexes: agentIndexPaths(where, project).flatMap(({ agentType, path }) => {
      const facts = readIndex(path);
      return facts ? [{ ...facts, agentType }] : [];
    }),
  };
}
