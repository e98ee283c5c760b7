import { readInstalledPlugins } from '../claude/plugins.js';
import type { Figures } from '../figures/figures.js';
import type { Locations } from '../system/locations.js';

/** Marks the extensions whose names start with that of an installed plugin. */
export function addPluginOrigins<Whole extends Figures>(figures: Whole, where: Locations): Whole {
  const plugins = new Set(Object.keys(readInstalledPlugins(where)).map((id) => id.replace(/@.*/, '')));
  if (plugins.size === 0) return figures;
  const sources = figures.extensions.sources.map((source) => {
    const [, family = '', rest] = source.name.split(':');
    return rest && plugins.has(family) ? { ...source, origin: source.origin ?? `plugin:${family}` } : source;
  });
  return { ...figures, extensions: { ...figures.extensions, sources } };
}
