// Opens one session's record: from history while that is current, else computed again and saved.
import { listSessionFiles } from '../claude/transcript/session-files.js';
import { FOLD_VERSION } from '../ledger/fold/state.js';
import { describeCause, errorText } from '../system/errors.js';
import { stampFile } from '../system/files.js';
import { hashText } from '../system/hash.js';
import { eventLogPath, type Locations } from '../system/locations.js';
import { memoize } from '../system/memoize.js';
import { writePrivate } from '../system/private-files.js';
import type { Holding } from './catalog.js';
import { createProjectReader } from './projects.js';
import { type RecordProblem, readRecordFile } from './record-files.js';
import { encodeSession } from './record-format.js';
import { mergeStored, refreshSession, type Surroundings } from './refresh.js';
import type { StoredSession } from './stored-session.js';

export interface Archive extends Surroundings {
  warn(message: string): void;
}

export interface OpenedSession extends StoredSession {
  /** History holds all of it, and there was nothing to warn about. */
  isSettled: boolean;
}

export function createArchive(where: Locations, launchOnDisk: Archive['launchOnDisk'], warn: Archive['warn']): Archive {
  const readLaunch = memoize((account: Locations) => memoize((project: string) => launchOnDisk(account, project)));
  return {
    warn,
    describeProject: createProjectReader(where, warn),
    launchOnDisk: (account, project) => readLaunch(account)(project),
  };
}

/** Changes with any of the session's files. */
export const stampFiles = ({ id, place, transcripts, otherRecordPaths }: Holding): string =>
  [
    ...transcripts.flatMap(listSessionFiles).map((file) => `${file.sizeBytes}@${file.modifiedAt}`),
    ...[eventLogPath(place.where, id), ...otherRecordPaths].map(stampFile),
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

function saveSession({ recordPath, place }: Holding, stored: StoredSession): string | undefined {
  try {
    return void writePrivate(recordPath, encodeSession(stored));
  } catch (error) {
    return `History could not be saved in ${place.archiveFolder} (${describeCause(error)}). Free some space or make it writable.`;
  }
}

export function openSession(archive: Archive, holding: Holding): OpenedSession | undefined {
  const { id, transcripts, recordPath, otherRecordPaths } = holding;
  // Taken before reading, so that a file which grows meanwhile is read again next time.
  const filesStamp = stampFiles(holding);
  const own = readRecordFile(recordPath, transcripts.length > 0);
  if (typeof own === 'object' && own.stamp === stampSources(archive, filesStamp, own.record.project))
    return { ...own, isSettled: true };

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
    const mayWrite = typeof own === 'object' || own === 'missing' || own === 'damaged';
    if (stored && mayWrite) problems.push(saveSession(holding, stored));
  } catch (error) {
    problems.push(`Session ${id} could not be read (${errorText(error)}). Check the permissions of its transcript.`);
  }
  for (const problem of problems) if (problem) archive.warn(problem);
  return stored && { ...stored, isSettled: !problems.some(Boolean) };
}
