// Opens one session's record: from history while that is current, else computed again and saved.

import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { listSessionFiles } from '../claude/transcript/session-files.js';
import { FOLD_VERSION } from '../ledger/fold/state.js';
import { type CacheEntry, openCache } from '../system/cache.js';
import { describeCause, errorText } from '../system/errors.js';
import { readFields, stampFile } from '../system/files.js';
import { hashText } from '../system/hash.js';
import { eventLogPath, type Locations } from '../system/locations.js';
import { memoize } from '../system/memoize.js';
import { removeIfEmpty, removeQuietly, writePrivate } from '../system/private-files.js';
import { readExactCounts } from '../tokens/exact-counts.js';
import type { Holding } from './catalog.js';
import { createProjectReader } from './projects.js';
import { type RecordProblem, readRecordFile } from './record-files.js';
import { encodeSession } from './record-format.js';
import { mergeStored, refreshSession, type Surroundings } from './refresh.js';
import type { StoredSession } from './stored-session.js';

export interface Archive extends Surroundings {
  where: Locations;
  warn(message: string): void;
}

export function createArchive(where: Locations, launchOnDisk: Archive['launchOnDisk'], warn: Archive['warn']): Archive {
  const readLaunch = memoize((account: Locations) => memoize((project: string) => launchOnDisk(account, project)));
  return {
    where,
    warn,
    exact: readExactCounts(where),
    describeProject: createProjectReader(where, warn),
    launchOnDisk: (account, project) => readLaunch(account)(project),
  };
}

/** Changes with any of the session's files. */
export const stampFiles = ({ id, account, transcripts, otherRecordPaths }: Holding): string =>
  [
    ...transcripts.flatMap(listSessionFiles).map((file) => `${file.sizeBytes}@${file.modifiedAt}`),
    ...[eventLogPath(account.where, id), ...otherRecordPaths].map(stampFile),
  ].join();

/** Changes with anything that a record is computed from. Today's memory files are not: the past is not repriced. */
export const stampSources = (archive: Archive, filesStamp: string, project: string): string =>
  hashText(`${FOLD_VERSION} ${filesStamp} ${archive.describeProject(project).stamp}`);

function describeProblem(problem: RecordProblem, path: string, canRebuild: boolean): string | undefined {
  if (problem === 'newer')
    return `${path} was written by a newer memtoll and is left alone. Upgrade memtoll to read it.`;
  if (problem === 'unreadable') return `${path} cannot be read and is left alone. Check its permissions.`;
  if (problem !== 'damaged' || canRebuild) return undefined;
  return `${path} is unreadable and its transcript is gone, so that session is left out. Restore the file or delete it.`;
}

/** Remembers that a record which was left as it is holds all that these sources give. */
const openConfirmation = ({ where }: Archive, { recordPath }: Holding): CacheEntry<string> =>
  openCache(where, `confirmed ${recordPath}`, stampFile(recordPath));

/** A record that would differ only in its stamp is not rewritten, or two synced machines would take turns at it. */
function saveSession(
  archive: Archive,
  holding: Holding,
  stored: StoredSession,
  saved?: StoredSession,
): string | undefined {
  const { recordPath, account, otherRecordPaths } = holding;
  const asPlainData = (session: StoredSession): unknown => JSON.parse(encodeSession({ ...session, stamp: '' }));
  try {
    if (saved && isDeepStrictEqual(asPlainData(saved), asPlainData(stored)))
      openConfirmation(archive, holding).write(stored.stamp);
    else writePrivate(recordPath, encodeSession(stored));
    // Release 0.1.0 kept its records in a folder for each project. They have now been taken in.
    for (const path of stored.stamp ? otherRecordPaths : []) {
      if (dirname(dirname(path)) !== account.archiveFolder || readFields(path).format !== 1) continue;
      removeQuietly(path);
      removeIfEmpty(dirname(path));
    }
    return undefined;
  } catch (error) {
    return `History could not be saved in ${account.archiveFolder} (${describeCause(error)}). Free some space or make it writable.`;
  }
}

/** The result has no stamp unless history holds all of it and there was nothing to warn about. */
export function openSession(archive: Archive, holding: Holding): StoredSession | undefined {
  const { id, transcripts, recordPath, otherRecordPaths } = holding;
  // Taken before reading, so that a file which grows meanwhile is read again next time.
  const filesStamp = stampFiles(holding);
  const own = readRecordFile(recordPath, transcripts.length > 0);
  const saved = typeof own === 'object' ? own : undefined;
  const stamp = saved && stampSources(archive, filesStamp, saved.record.project);
  if (stamp && (saved.stamp === stamp || openConfirmation(archive, holding).read() === stamp))
    return { ...saved, stamp };

  const records = [own, ...otherRecordPaths.map((path) => readRecordFile(path, transcripts.length > 0))];
  const readable = records.filter((record) => typeof record === 'object');
  const problems = [recordPath, ...otherRecordPaths].map((path, at) => {
    const record = records[at];
    return typeof record === 'string'
      ? describeProblem(record, path, transcripts.length + readable.length > 0)
      : undefined;
  });
  let stored = readable.length > 0 ? readable.reduce(mergeStored) : undefined;
  try {
    const fresh = refreshSession(holding, stored, archive);
    // Without a stamp it is computed again next time, and the warning is given again.
    stored = fresh && {
      ...fresh,
      stamp: problems.some(Boolean) ? '' : stampSources(archive, filesStamp, fresh.record.project),
    };
    const mayWrite = saved || own === 'missing' || own === 'damaged';
    if (stored && mayWrite) problems.push(saveSession(archive, holding, stored, saved));
  } catch (error) {
    problems.push(`Session ${id} could not be read (${errorText(error)}). Check the permissions of its transcript.`);
  }
  for (const problem of problems) if (problem) archive.warn(problem);
  return stored && problems.some(Boolean) ? { ...stored, stamp: '' } : stored;
}
