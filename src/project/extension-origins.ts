import type { Figures } from '../figures/figures.js';
import { findExtensions } from '../memory/extensions/find-extensions.js';
import { tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { groupBy } from '../system/statistics.js';

/** Searching a project also reads the user's and the plugins' folders, so only this many are searched. */
const SEARCHED_PROJECTS = 10;

/** A transcript tells a skill's scope only once it is used. Today's files tell the rest, unless they disagree. */
export function addOrigins<Whole extends Figures>(
  figures: Whole,
  where: Locations,
  projects: readonly string[],
): Whole {
  const { sources } = figures.extensions;
  if (sources.every(({ origin }) => origin)) return figures;
  const onDisk = projects.filter((project) => tryStat(project)?.isDirectory()).slice(0, SEARCHED_PROJECTS);
  const found = onDisk.flatMap((project) => findExtensions(where, project).extensions);
  const byName = groupBy(found, ({ name }) => name);
  const findOrigin = (name: string): string | undefined => {
    const origins = new Set(byName.get(name)?.map(({ origin }) => origin));
    return origins.size === 1 ? [...origins][0] : undefined;
  };
  const placed = sources.map((source) => ({ ...source, origin: source.origin ?? findOrigin(source.name) }));
  return { ...figures, extensions: { ...figures.extensions, sources: placed } };
}
