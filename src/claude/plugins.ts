import { basename, join, resolve } from 'node:path';
import { listFolder, readFields, tryStat } from '../system/files.js';
import { asFields, asList, asString, type Fields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { type ClientSettings, SETTINGS_SCOPES } from './settings.js';

export interface Plugin {
  /** As in the enabledPlugins setting: `name@marketplace`. */
  id: string;
  name: string;
  folder: string;
  /** Its plugin.json. */
  manifest: Fields;
  /** Its entry in its marketplace, which can name parts too. */
  entry: Fields;
}

/** A plugin from a marketplace in a local folder loads from there, and not from the copy that installing made. */
function readMarketplaceEntry(where: Locations, id: string): { entry: Fields; ownFolder?: string } {
  const [name, marketplace = ''] = id.split('@');
  const known = asFields(readFields(join(where.claude, 'plugins', 'known_marketplaces.json'))[marketplace]);
  const folder = asString(known.installLocation);
  const entries = folder ? asList(readFields(join(folder, '.claude-plugin', 'marketplace.json')).plugins) : [];
  const entry = asFields(entries.find((each) => asFields(each).name === name));
  const source = asFields(known.source).source === 'directory' ? asString(entry.source) : undefined;
  return { entry, ownFolder: folder && source && resolve(folder, source) };
}

function openPlugin(id: string, folder: string, entry: Fields): Plugin {
  const manifest = readFields(join(folder, '.claude-plugin', 'plugin.json'));
  return { id, name: asString(manifest.name) ?? id.replace(/@.*/, ''), folder, manifest, entry };
}

/** A plugin that lies in one of these needs no install. */
export const listSkillsFolders = (where: Locations, project: string): string[] => [
  ...new Set([join(where.claude, 'skills'), join(project, '.claude', 'skills')]),
];

export const isInSkillsFolder = ({ id }: Plugin): boolean => id.endsWith('@skills-dir');

export const isPluginFolder = (folder: string): boolean =>
  tryStat(join(folder, '.claude-plugin', 'plugin.json')) !== undefined;

/** The plugins that are switched on for this project: those installed, and those that lie in a `skills` folder. */
export function listEnabledPlugins(where: Locations, project: string, settings: ClientSettings): Plugin[] {
  const installed = readInstalledPlugins(where);
  const fromMarketplaces = listEnabledPluginIds(settings).flatMap((id) => {
    // Older clients record one install, and newer ones a list with one for each scope.
    const installs = [installed[id]].flat().map(asFields);
    const copy = asString((installs.find(({ projectPath }) => projectPath === project) ?? installs[0])?.installPath);
    const { entry, ownFolder = copy } = readMarketplaceEntry(where, id);
    return ownFolder ? openPlugin(id, ownFolder, entry) : [];
  });
  const inPlace = listSkillsFolders(where, project)
    .flatMap((folder) => listFolder(folder).map(({ name }) => join(folder, name)))
    .filter(isPluginFolder)
    .map((folder) => openPlugin(basename(folder), folder, {}))
    .map((plugin) => ({ ...plugin, id: `${plugin.name}@skills-dir` }))
    .filter(
      ({ id }) =>
        SETTINGS_SCOPES.map((scope) => asFields(settings[scope].enabledPlugins)[id]).find((on) => on !== undefined) !==
        false,
    );
  return [...fromMarketplaces, ...inPlace];
}

export function listEnabledPluginIds(settings: ClientSettings): string[] {
  const switches: Fields = Object.assign(
    {},
    ...SETTINGS_SCOPES.toReversed().map((scope) => asFields(settings[scope].enabledPlugins)),
  );
  return Object.keys(switches).filter((id) => switches[id]);
}

/** By each plugin's id. */
export const readInstalledPlugins = (where: Locations): Fields =>
  asFields(readFields(join(where.claude, 'plugins', 'installed_plugins.json')).plugins);
