import { join } from 'node:path';
import { readFields } from '../system/files.js';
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

function readMarketplaceEntry(where: Locations, id: string): Fields {
  const [name, marketplace = ''] = id.split('@');
  const known = readFields(join(where.claude, 'plugins', 'known_marketplaces.json'));
  const folder = asString(asFields(known[marketplace]).installLocation);
  const entries = folder ? asList(readFields(join(folder, '.claude-plugin', 'marketplace.json')).plugins) : [];
  return asFields(entries.find((entry) => asFields(entry).name === name));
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

/** The plugins that are installed, and switched on for this project. */
export function listEnabledPlugins(where: Locations, project: string, settings: ClientSettings): Plugin[] {
  const installed = readInstalledPlugins(where);
  return listEnabledPluginIds(settings).flatMap((id) => {
    // Older clients record one install, and newer ones a list with one for each scope.
    const installs = [installed[id]].flat().map(asFields);
    const folder = asString((installs.find(({ projectPath }) => projectPath === project) ?? installs[0])?.installPath);
    if (!folder) return [];
    const manifest = readFields(join(folder, '.claude-plugin', 'plugin.json'));
    const name = asString(manifest.name) ?? id.replace(/@.*/, '');
    return [{ id, name, folder, manifest, entry: readMarketplaceEntry(where, id) }];
  });
}
