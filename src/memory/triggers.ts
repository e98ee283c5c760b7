// What arrives together: one use of a file loads every nested file and path-scoped rule that it matches.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isInside, relativeTo, withSlashes } from '../system/paths.js';
import { groupBy } from '../system/statistics.js';
import { isLiveGlob } from './rule-scope.js';
import type { MemoryFile, Trigger } from './tree.js';

export interface Arrival {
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

/** A path, then each folder above it. */
const listPrefixes = (path: string): string[] =>
  path.split('/').map((_, at, parts) => parts.slice(0, parts.length - at).join('/') || '/');

/** The one path that a glob names, or the folder that all its matches lie in. */
const findFixedStart = ({ folder, glob }: Pattern): string =>
  posix.join(folder, picomatch.scan(glob).base).toLowerCase();

/** Takes a path in lower case. Most paths lack the glob's last plain part, which is far quicker to see. */
function compilePattern({ folder, glob }: Pattern): (path: string) => boolean {
  const root = folder.toLowerCase();
  const plainPart = /[\w.-]*(?=[/*]*$)/.exec(glob)?.[0].toLowerCase() ?? '';
  const matches = picomatch([glob, `${glob}/**`], { dot: true, nocase: true });
  return (path) => path.includes(plainPart) && matches(relativeTo(path, root));
}

/** For each glob and nested folder, the files that any match brings. A path that matches several brings more. */
export function listArrivals(files: readonly MemoryFile[], project: string): Arrival[] {
  const uses = files.flatMap((file, id) =>
    file.trigger ? listPatterns(file.trigger, project).map((pattern) => ({ pattern, id })) : [],
  );
  const patterns = [...groupBy(uses, ({ pattern }) => `${pattern.folder}\0${pattern.glob}`).values()].map((same) => {
    const { pattern } = same[0] as (typeof uses)[number];
    return { ...pattern, matches: compilePattern(pattern), ids: same.map(({ id }) => id) };
  });
  // Only globs that start on the way to a path are tried on it, which keeps large projects quick.
  const byStart = groupBy(patterns, findFixedStart);
  const arrivals = patterns.map((pattern) => {
    const path = inventPath(pattern).toLowerCase();
    const others = listPrefixes(path).flatMap(
      (start) => byStart.get(start)?.filter(({ matches }) => matches(path)) ?? [],
    );
    return {
      label: pattern.label,
      ids: [...new Set([pattern, ...others].flatMap(({ ids }) => ids))].sort((a, b) => a - b),
    };
  });
  return [...groupBy(arrivals, ({ ids }) => ids.join()).values()].map((same) => ({
    patterns: same.map(({ label }) => label),
    files: (same[0]?.ids ?? []).map((id) => files[id] as MemoryFile),
  }));
}
