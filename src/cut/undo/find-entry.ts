import { join } from 'node:path';
import { isInMemoryFolder } from '../../memory/kinds.js';
import { findProjectRoot } from '../../project/project.js';
import { computeDigest } from '../../system/digest.js';
import { MemtollError } from '../../system/errors.js';
import { readBytes, resolveLinks, tryStat } from '../../system/files.js';
import type { Locations } from '../../system/locations.js';
import { isInside, relativeTo } from '../../system/paths.js';
import { findRepository, listAncestors } from '../../system/repository.js';
import { type JournalEntry, originalPath, readJournal } from '../journal.js';

/** The record as it would read had the project always been in `folder`. */
function moveEntry(entry: JournalEntry, folder: string): JournalEntry {
  const move = (path: string): string =>
    isInside(path, entry.project) ? join(folder, relativeTo(path, entry.project)) : path;
  return {
    ...entry,
    project: folder,
    sources: entry.sources.map((source) => ({ ...source, path: move(source.path) })),
    created: entry.created.map((file) => ({ ...file, path: move(file.path) })),
    createdFolders: entry.createdFolders.map(move),
  };
}

/** A project that was moved or renamed is known by a file that is still as memtoll left it. */
function followProject(entry: JournalEntry, cwd: string): JournalEntry {
  if (tryStat(entry.project)) return entry;
  const isThere = ({ project, sources, created }: JournalEntry): boolean =>
    [...sources.map(({ path, afterDigest }) => ({ path, digest: afterDigest })), ...created].some(
      ({ path, digest }) => {
        const bytes = isInside(path, project) ? readBytes(path) : undefined;
        return bytes !== undefined && computeDigest(bytes) === digest;
      },
    );
  return (
    listAncestors(cwd)
      .map((folder) => moveEntry(entry, folder))
      .find(isThere) ?? entry
  );
}

/** A repository is one project. Outside git, a folder that holds memory of its own is one. */
function findOwnRoot(folder: string, home: string): string {
  const root = findProjectRoot(folder, home);
  if (findRepository(folder)?.root === root) return root;
  const holdsMemory = (each: string): boolean =>
    ['CLAUDE.md', 'AGENTS.md', '.claude'].some((name) => tryStat(join(each, name)));
  return listAncestors(folder).find((each) => !isInside(home, each) && holdsMemory(each)) ?? folder;
}

function wasMadeHere({ project, sources }: JournalEntry, cwd: string, home: string): boolean {
  const isNear = isInside(cwd, project) || isInside(project, cwd) || sources.some(({ path }) => isInside(path, cwd));
  return isNear && findOwnRoot(project, home) === findOwnRoot(cwd, home);
}

/** It changed nothing inside the project that it was made from, nor that project's auto memory. */
const isUsersAlone = ({ isUserWide, project, sources }: JournalEntry, { home, claude }: Locations): boolean =>
  isUserWide &&
  sources.every(
    ({ path }) =>
      !isInMemoryFolder(path, []) && (isInside(path, claude) || !isInside(path, findProjectRoot(project, home))),
  );

/** The last split or trim that was made in this project, or with `isForUser` the last of the user's own files. */
export function findLastEntry(where: Locations, cwd: string, isForUser?: boolean): JournalEntry {
  const { entries, unreadable } = readJournal(where);
  const entry = isForUser
    ? entries.findLast((each) => isUsersAlone(each, where))
    : entries
        .map((each) => followProject(each, cwd))
        .findLast((each) => wasMadeHere(each, cwd, resolveLinks(where.home)));
  if (entry) return entry;
  if (unreadable[0])
    throw new MemtollError(
      `${unreadable[0]} is damaged or from a newer memtoll. Upgrade, or restore the original beside it by hand.`,
    );
  const last = entries.at(-1);
  if (!last) throw new MemtollError('There is no split or trim to undo here. "memtoll trim" makes one.');
  if (isUsersAlone(last, where))
    throw new MemtollError(
      'There is no split or trim to undo here. The last one was of your own files: "memtoll undo --user" takes it back.',
    );
  const advice = tryStat(last.project)
    ? '; run undo there'
    : `, which is gone. The text of ${last.sources[0]?.path} before it is in ${originalPath(where, last, 0)}`;
  throw new MemtollError(`There is no split or trim to undo here. The last one was in ${last.project}${advice}.`);
}
