import { join } from 'node:path';
import { computeDigest } from '../../system/digest.js';
import { MemtollError } from '../../system/errors.js';
import { readBytes, tryStat } from '../../system/files.js';
import type { Locations } from '../../system/locations.js';
import { isInside, relativeTo } from '../../system/paths.js';
import { listAncestors } from '../../system/repository.js';
import { concerns, type JournalEntry, originalPath, readJournal } from '../journal.js';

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

/** The last split or trim that concerns this folder. */
export function findLastEntry(where: Locations, cwd: string): JournalEntry {
  const { entries, unreadable } = readJournal(where);
  const entry = entries.map((each) => followProject(each, cwd)).findLast((each) => concerns(each, cwd));
  if (entry) return entry;
  if (unreadable[0])
    throw new MemtollError(
      `${unreadable[0]} is damaged or from a newer memtoll. Upgrade, or restore the original beside it by hand.`,
    );
  const last = entries.at(-1);
  if (!last) throw new MemtollError('There is no split or trim to undo here. "memtoll trim" makes one.');
  const advice = tryStat(last.project)
    ? '; run undo there'
    : `, which is gone. The text of ${last.sources[0]?.path} before it is in ${originalPath(where, last, 0)}`;
  throw new MemtollError(`There is no split or trim to undo here. The last one was in ${last.project}${advice}.`);
}
