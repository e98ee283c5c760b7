// Chooses and checks the new files that moved text goes to.
import { basename, dirname, join, relative, sep } from 'node:path';
import { MemtollError } from '../../system/errors.js';
import { listFolder, resolveExistingLinks, resolveLinks } from '../../system/files.js';
import type { Locations } from '../../system/locations.js';
import { memoize } from '../../system/memoize.js';
import { fromHome, isInside } from '../../system/paths.js';
import { shortenTitle } from '../pointer.js';
import type { Source } from './source.js';

const MAX_SLUG_CHARACTERS = 40;

/** A file name from a title: its whole words that fit, without numbering or a remark in brackets. */
export function makeSlug(title: string): string {
  const words = shortenTitle(title)
    .toLowerCase()

    .replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize('NFKD').replace(/[^a-z]/g, '') || letter)
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
  const cut = [...words].slice(0, MAX_SLUG_CHARACTERS + 1).join('');
  return (cut === words ? words : cut.replace(/-[^-]*$/, '')) || 'notes';
}

/** On a disk that ignores case, these names would load at launch. */
export const loadsByName = (path: string): boolean =>
  /^(?:claude|claude\.local|agents|memory)\.md$/i.test(basename(path));

/** Knows which paths are taken, on disk or by an earlier move. Case is ignored, as some disks do. */
export interface FreePaths {
  isTaken(path: string): boolean;
  take(path: string): string;
  /** Takes the first free one of `name`, `name-2`, `name-3` and so on. */
  takeFree(folder: string, name: string, ending: string): string;
}

export function createFreePaths(): FreePaths {
  const listNames = memoize((folder: string) => new Set(listFolder(folder).map(({ name }) => name.toLowerCase())));
  const nextSerials = new Map<string, number>();
  const isTaken = (path: string): boolean => listNames(dirname(path)).has(basename(path).toLowerCase());
  const take = (path: string): string => {
    listNames(dirname(path)).add(basename(path).toLowerCase());
    return path;
  };
  const takeFree = (folder: string, name: string, ending: string): string => {
    const key = join(folder, name + ending);
    for (let serial = nextSerials.get(key) ?? 1; ; serial++) {
      const path = join(folder, `${name}${serial > 1 ? `-${serial}` : ''}${ending}`);
      if (isTaken(path) || loadsByName(path)) continue;
      nextSerials.set(key, serial + 1);
      return take(path);
    }
  };
  return { isTaken, take, takeFree };
}

export const takeDestination = (paths: FreePaths, folder: string, title: string): string =>
  paths.takeFree(folder, makeSlug(title), '.md');

/** Refuses a path that a plan or the user chose, if it would load at another time than they expect. */
export function checkDestination(where: Locations, path: string, isRule: boolean): void {
  const isIn = (...folders: string[]): boolean =>
    folders.some(
      (name) =>
        isInside(resolveExistingLinks(path), resolveLinks(join(where.claude, name))) ||
        isInside(path, join(where.claude, name)) ||
        [path, resolveExistingLinks(path)].some((each) =>
          each.toLowerCase().includes(`${sep}.claude${sep}${name}${sep}`),
        ),
    );
  if (isRule && !(isIn('rules') && path.endsWith('.md')))
    throw new MemtollError('A rule with paths must be a .md file under .claude/rules.');
  if (!isRule && (isIn('rules', 'skills', 'commands', 'agents', 'output-styles') || loadsByName(path)))
    throw new MemtollError(
      `${path} would load by itself. Choose another file, or move the text to a rule with paths or a skill.`,
    );
}

export const linkBetween = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');

/** A path as a pointer in `source` spells it. */
export const spellDestination = (source: Source, destination: string, home: string): string =>
  source.scope === 'user' || source.linkedFolder ? fromHome(destination, home) : linkBetween(source.owner, destination);
