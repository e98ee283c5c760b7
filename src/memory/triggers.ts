// What arrives together: one use of a file loads every nested file and path-scoped rule that it matches.
import { posix } from 'node:path';
import { escapeGlob } from '../system/glob.js';
import { indexGlobs, matchAnyGlob } from '../system/glob-list.js';
import { isInside, relativeTo, withSlashes } from '../system/paths.js';
import { groupBy } from '../system/statistics.js';
import { isLiveGlob } from './rule-scope.js';
import type { MemoryFile, Trigger } from './tree.js';

export interface TriggeredFiles {
  /** The globs and folders, from the project, that bring exactly these files. */
  patterns: string[];
  files: MemoryFile[];
}

interface Pattern {
  label: string;
  /** Where the glob starts, with forward slashes. */
  folder: string;
  glob: string;
}

/** The client reads a rule's glob as git reads a line of .gitignore: one without a folder matches at any depth. */
function anchorGlob(glob: string): string {
  const bare = glob.replace(/\/\*\*$|\/$/, '');
  return bare.includes('/') ? bare.replace(/^\//, '') : `**/${bare}`;
}

function listPatterns({ folder, globs }: Trigger, project: string): Pattern[] {
  const prefix = isInside(project, folder) ? '' : `${relativeTo(folder, project)}/`;
  if (!globs) return [{ label: prefix, folder: withSlashes(folder), glob: '**' }];
  return globs
    .filter(isLiveGlob)
    .map((glob) => ({ label: prefix + glob, folder: withSlashes(folder), glob: anchorGlob(glob) }));
}

/** A path that the glob matches, and that as few others as possible do. */
const inventPath = ({ folder, glob }: Pattern): string =>
  posix.join(
    folder,
    glob
      .replace(/\{([^{},]*)[^{}]*\}/g, '$1')
      .replace(/\[(.)[^\]]*\]/g, '$1')
      .replaceAll('**/', '')
      .replace(/\*+|\?/g, '_'),
  );

/** As the matcher takes it: absolute, in lower case, and with all that lies under a matching folder. */
const spellWhole = ({ folder, glob }: Pattern): string => `${escapeGlob(folder)}/${glob}/**`.toLowerCase();

/** Whether a `!` glob of the file's own takes this path out again. */
function createExceptionTest({ trigger }: MemoryFile): (path: string) => boolean {
  const folder = withSlashes(trigger?.folder ?? '');
  const exceptions = trigger?.globs?.filter((glob) => glob.startsWith('!')) ?? [];
  return matchAnyGlob(exceptions.map((glob) => spellWhole({ label: '', folder, glob: anchorGlob(glob.slice(1)) })));
}

/** For each glob and nested folder, the files that any match brings. A path that matches several brings more. */
export function listArrivals(files: readonly MemoryFile[], project: string): TriggeredFiles[] {
  const uses = files.flatMap((file, id) =>
    file.trigger ? listPatterns(file.trigger, project).map((pattern) => ({ pattern, id })) : [],
  );
  const groups = groupBy(uses, ({ pattern }) => spellWhole(pattern));
  const findMatches = indexGlobs([...groups.keys()]);
  const owners = [...groups.values()];
  const exceptions = files.map(createExceptionTest);
  const arrivals = owners.map((own) => {
    const { pattern } = own[0] as (typeof uses)[number];
    const path = inventPath(pattern).toLowerCase();
    const others = findMatches(path)
      .flatMap((at) => owners[at] ?? [])
      .filter(({ id }) => !exceptions[id]?.(path));
    return { label: pattern.label, ids: [...new Set([...own, ...others].map(({ id }) => id))].sort((a, b) => a - b) };
  });
  return [...groupBy(arrivals, ({ ids }) => ids.join()).values()].map((same) => ({
    patterns: same.map(({ label }) => label),
    files: (same[0]?.ids ?? []).map((id) => files[id] as MemoryFile),
  }));
}
