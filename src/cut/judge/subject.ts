// Finds the part of the tree that a section is about, so that a rule with paths can bring it back.

import { dirname, join } from 'node:path';
import { CODE_FILE } from '../../project/repository/files.js';
import { listFolder, tryStat } from '../../system/files.js';
import { isInside, relativeTo } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';
import type { Source } from '../edit/source.js';
import type { EditableProject } from '../editable-project.js';
import { shortenTitle } from '../pointer.js';
import { isBroadFolder, listPaths } from './mentions.js';

const MIN_PATHS = 3;
const SHARE_IN_ONE_FOLDER = 0.8;
/** A rule for more of the code than this would load in nearly every session anyway. */
const MAX_CODE_SHARE = 0.6;

/** The files that a source speaks for, from its folder. */
const listCode = ({ readFiles }: EditableProject, { owner }: Source): string[] =>
  readFiles()
    .files.filter((path) => CODE_FILE.test(path) && isInside(path, owner))
    .map((path) => relativeTo(path, owner));

function isMostOfCode(project: EditableProject, source: Source, matches: (path: string) => boolean): boolean {
  const code = listCode(project, source);
  return code.filter(matches).length > code.length * MAX_CODE_SHARE;
}

/** The one source file whose path ends so, from the source's folder. */
function findByEnding({ readFiles }: EditableProject, { owner }: Source, ending: string): string | undefined {
  if (!CODE_FILE.test(ending)) return undefined;
  const { root, findEnding } = readFiles();
  const found = findEnding(ending)
    .map((path) => join(root, path))
    .filter((path) => isInside(path, owner) && tryStat(path)?.isFile())
    .map((path) => relativeTo(path, owner))
    .filter((path) => `/${path}`.endsWith(`/${ending}`));
  return found.length === 1 ? found[0] : undefined;
}

/** A rule for a folder that holds all the code would load in every session anyway, and one for documents too late. */
function isNarrowFolder(owner: string, path: string): boolean {
  const isOnlyChild =
    path.split('/').length === 2 &&
    listFolder(join(owner, dirname(path))).filter((each) => each.isDirectory()).length === 1;
  return (
    !isBroadFolder(path) &&
    !isOnlyChild &&
    !/^\.|docs?$/.test(path) &&
    tryStat(join(owner, path))?.isDirectory() === true
  );
}

function findTitledFolder(owner: string, title: string): string | undefined {
  const [named, ...others] = listPaths(title).filter((path) => isNarrowFolder(owner, path));
  return others.length === 0 ? named : undefined;
}

/** For detail: the folder that its title names, or that holds nearly every path that it names. */
export function findSubjectFolder(
  project: EditableProject,
  source: Source,
  title: string,
  text: string,
): string | undefined {
  const { owner } = source;
  const paths = listPaths(text).flatMap((path) =>
    tryStat(join(owner, path)) ? path : (findByEnding(project, source, path) ?? []),
  );
  const folders = paths.flatMap((path) => path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/')));
  const needed = Math.max(MIN_PATHS, paths.length * SHARE_IN_ONE_FOLDER);
  const deepest = [...groupBy(folders, (folder) => folder)].findLast(([, { length }]) => length >= needed)?.[0];
  const isNarrow =
    deepest !== undefined &&
    isNarrowFolder(owner, deepest) &&
    !isMostOfCode(project, source, (path) => path.startsWith(`${deepest}/`));
  return findTitledFolder(owner, title) ?? (isNarrow ? deepest : undefined);
}

/**
 * For a convention, only its title counts: the files that its text names are often examples to copy elsewhere.
 * The title must name a folder or a source file, or open with the name of a top folder ("Frontend style") or of a file type ("SQL style").
 */
export function findTitledGlob(project: EditableProject, source: Source, title: string): string | undefined {
  const folder = findTitledFolder(source.owner, title);
  if (folder) return `${folder}/**`;
  const [file, ...others] = listPaths(title).filter((path) => CODE_FILE.test(path));
  const path = file && others.length === 0 ? findByEnding(project, source, file) : undefined;
  if (path) return path;
  const word = /^[a-z]{2,}(?=(?: [a-z]+){0,2}$)/.exec(shortenTitle(title).toLowerCase())?.[0];
  if (!word || isBroadFolder(word) || / (?:and|or|vs) /i.test(title)) return undefined;
  const isNarrow = (matches: (path: string) => boolean): boolean =>
    listCode(project, source).some(matches) && !isMostOfCode(project, source, matches);
  if (isNarrow((path) => path.startsWith(`${word}/`))) return `${word}/**`;
  return isNarrow((path) => path.endsWith(`.${word}`)) ? `**/*.${word}` : undefined;
}
