// The skills, slash commands and agents that Claude Code would list if it were started in a folder.
import { dirname, join } from 'node:path';
import { isPluginFolder, listEnabledPlugins, listSkillsFolders } from '../../claude/plugins.js';
import { type ClientSettings, findSetting, readClientSettings } from '../../claude/settings.js';
import { splitFrontMatter } from '../../markdown/front-matter.js';
import { readText } from '../../system/files.js';
import { asString } from '../../system/json.js';
import type { Locations } from '../../system/locations.js';
import { isInside } from '../../system/paths.js';
import { findRepository, listAncestors } from '../../system/repository.js';
import { estimateSize } from '../../tokens/estimate.js';
import type { Size } from '../../tokens/size.js';
import { realDisk } from '../disk.js';
import { parseFrontMatter } from '../front-matter-fields.js';
import { INDEX_FILE } from '../kinds.js';
import { MAX_MEMORY_BYTES } from '../loaded-text.js';
import {
  type Definition,
  type ExtensionType,
  findDefinitions,
  findPluginDefinitions,
  type ListFolder,
} from './definitions.js';
import { buildListing, type Listing } from './listing.js';

export interface Extension extends Listing {
  /** As the ledger names it: `skill:<listedName>`, for a slash command too, or `agent:<listedName>`. */
  name: string;
  type: ExtensionType;
  /** `managed`, `user`, `project` or `plugin:<name>`. */
  origin: string;
  /** Its plugin's key in the enabledPlugins setting. */
  pluginId?: string;
  path: string;
  /** Of its line, also when it is hidden. */
  size: Size;
}

type Found = Definition & Pick<Extension, 'origin' | 'pluginId'> & { plugin?: string };

/** From the project up to its repository's root, and never as far as the home folder. */
function listProjectFolders(project: string, home: string): string[] {
  const root = findRepository(project)?.root;
  return listAncestors(project).filter((folder) => !isInside(home, folder) && (!root || isInside(folder, root)));
}

/** Where two have one name, the first in this list wins. */
function findOwnDefinitions(where: Locations, project: string, list: ListFolder): Found[] {
  const managed = { origin: 'managed', folder: join(where.managed, '.claude') };
  const user = { origin: 'user', folder: where.claude };
  const own = listProjectFolders(project, where.home).map((each) => ({
    origin: 'project',
    folder: join(each, '.claude'),
  }));
  return (['skill', 'command', 'agent'] as const).flatMap((type) =>
    (type === 'agent' ? [managed, ...own, user] : [managed, user, ...own]).flatMap(({ origin, folder }) =>
      findDefinitions(folder, type, list).map((definition) => ({ ...definition, origin })),
    ),
  );
}

/** Hidden ones are included, with `hiddenBy`. The client's built-in ones are not on disk. */
export function findExtensions(where: Locations, project: string): { extensions: Extension[]; warnings: string[] } {
  const settings = readClientSettings(where, project);
  const warnings: string[] = [];
  const warn = (path: string): [] => {
    warnings.push(
      `Cannot read ${path}, so its listing is not counted. Check that it exists, is under 4 MiB and may be read.`,
    );
    return [];
  };
  const list: ListFolder = (folder) => realDisk.list(folder) ?? warn(folder);
  const plugins = listEnabledPlugins(where, project, settings);
  const fromPlugins = (['command', 'skill', 'agent'] as const).flatMap((type) =>
    plugins.flatMap((plugin) =>
      findPluginDefinitions(plugin, type, list).map(
        (definition): Found => ({
          ...definition,
          origin: `plugin:${plugin.name}`,
          pluginId: plugin.id,
          plugin: plugin.name,
        }),
      ),
    ),
  );
  for (const { folder } of plugins) if (!realDisk.inspect(folder)) warn(folder);

  const isSwitchedOff = (folder: string): boolean =>
    listSkillsFolders(where, project).includes(dirname(folder)) &&
    isPluginFolder(folder) &&
    !plugins.some((plugin) => plugin.folder === folder);
  const own = findOwnDefinitions(where, project, list).filter(
    ({ type, path }) => type !== 'skill' || !isSwitchedOff(dirname(path)),
  );
  const byName = new Map<string, Extension>();
  const realPaths = new Set<string>();
  for (const found of [...own, ...fromPlugins]) {
    const { type, origin, pluginId, path, plugin } = found;
    // A file that two links lead to is listed once.
    const fileKey = `${plugin} ${type === 'agent'}\0${found.content === undefined ? realDisk.realPath(path) : found.nameParts}`;
    if (realPaths.has(fileKey)) continue;
    realPaths.add(fileKey);
    const raw = found.content ?? readText(path, MAX_MEMORY_BYTES);
    if (raw === undefined) warn(path);
    const listing = raw === undefined ? undefined : buildListing(found, raw, { settings, plugin });
    const name = `${type === 'agent' ? 'agent' : 'skill'}:${listing?.listedName}`;
    if (listing && !byName.has(name))
      byName.set(name, { name, type, origin, pluginId, path, ...listing, size: estimateSize(`${listing.line}\n`) });
  }
  return { extensions: [...byName.values()], warnings };
}

const AGENT_MEMORY_FOLDERS: Record<string, string> = { project: 'agent-memory', local: 'agent-memory-local' };

/** The index that loads at launch because the settings run every session as an agent with a memory of its own. */
export function findMainAgentIndex(where: Locations, project: string, settings: ClientSettings): string | undefined {
  const agent = asString(findSetting(settings, 'agent'));
  const found = agent && findExtensions(where, project).extensions.find(({ name }) => name === `agent:${agent}`);
  const scope = found && parseFrontMatter(splitFrontMatter(readText(found.path) ?? '').frontMatter ?? '')?.memory;
  if (!agent || typeof scope !== 'string') return undefined;
  const folder =
    scope === 'user' ? join(where.claude, 'agent-memory') : join(project, '.claude', AGENT_MEMORY_FOLDERS[scope] ?? '');
  return join(folder, agent.replaceAll(':', '-'), INDEX_FILE);
}
