// What memory names and the repository lacks today. That alone proves nothing: it may be an example, or be named as forbidden.

import { basename, join } from 'node:path';
import { isProseFile } from '../../memory/kinds.js';
import { readText, tryStat } from '../../system/files.js';
import { ignoredAmong } from '../../system/git.js';
import { asFields, parseJson } from '../../system/json.js';
import { memoize } from '../../system/memoize.js';
import { isInside } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';
import type { Project } from '../project.js';
import type { ProjectFiles } from './files.js';
import { listMentions, listPlaces, type Mention, type ParsedFile } from './mentions.js';

/** A file larger than this is taken for data or build output. */
const MAX_SOURCE_BYTES = 2_000_000;
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|jar|woff2?|ttf|mp[34]|wav|bin|so|dll|exe|lock)$/i;

export const readScripts = (manifest: string | undefined): string[] =>
  Object.keys(asFields(asFields(parseJson(manifest?.trim() ?? '')).scripts));

/** Documents do not count, since they go stale together with memory. */
function findAbsentNames(names: readonly string[], { files, findEnding }: ProjectFiles): Set<string> {
  const absent = new Set(names.filter((name) => findEnding(name).length === 0));
  for (const path of files) {
    if (absent.size === 0) break;
    absent.delete(basename(path).replace(/\..*/, ''));
    if (isProseFile(path) || NOT_TEXT.test(path)) continue;
    for (const word of readText(path, MAX_SOURCE_BYTES)?.match(/\w{6,}/g) ?? []) absent.delete(word);
  }
  return absent;
}

function listAbsentPaths(mentions: readonly Mention[], project: Project, repository: ProjectFiles): Mention[] {
  const exists = memoize((path: string) => tryStat(path) !== undefined);
  const absent = mentions
    .filter(({ spelling }) => repository.findEnding(spelling).length === 0)
    .map((mention) => ({ mention, places: listPlaces(mention, project) }))
    .filter(({ places }) => !places.some(exists) && !places.some(repository.isOutOfSight))
    // Git knows that a path is a folder only by its final slash.
    .map(({ mention, places }) => ({
      mention,
      asked: places.filter((path) => isInside(path, repository.root)).flatMap((path) => [path, `${path}/`]),
    }));
  const ignored = ignoredAmong(repository.hasGit ? [...new Set(absent.flatMap(({ asked }) => asked))] : []);
  return absent.flatMap(({ mention, asked }) =>
    asked.length === 0 || asked.some((path) => ignored.has(path)) ? [] : mention,
  );
}

/** `files` are those that speak of this project. */
export function listAbsent(project: Project, repository: ProjectFiles, files: readonly ParsedFile[]): Mention[] {
  const byKind = groupBy(files.flatMap(listMentions), ({ kind }) => kind);
  const [paths = [], names = [], scripts = []] = (['path', 'name', 'script'] as const).map((kind) => byKind.get(kind));
  const absentNames = findAbsentNames(
    names.map(({ spelling }) => spelling),
    repository,
  );
  const manifests = scripts.length > 0 ? repository.findEnding('package.json') : [];
  const defined = new Set(manifests.flatMap((path) => readScripts(readText(join(repository.root, path)))));
  return [
    ...listAbsentPaths(paths, project, repository),
    ...names.filter(({ spelling }) => absentNames.has(spelling)),
    ...scripts.filter(({ spelling }) => defined.size > 0 && !defined.has(spelling)),
  ];
}
