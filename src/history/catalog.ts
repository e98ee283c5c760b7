// Finds every file of every session. A session is told by its id, whichever folders hold it.
import { listSessions, type SessionFiles } from '../claude/transcript/session-files.js';
import { childPath } from '../system/paths.js';
import { groupBy } from '../system/statistics.js';
import type { Place } from './places.js';
import { listHistoryFiles, parseRecordId, RECORD_EXTENSION } from './record-files.js';

/** What one place holds of a session. */
export interface Holding {
  id: string;
  place: Place;
  /** One for each folder that has some, the largest last. */
  transcripts: SessionFiles[];
  /** Where this version saves its record. */
  recordPath: string;
  /** Records that an earlier version or another machine wrote. They are only ever read. */
  otherRecordPaths: string[];
}

export function listHoldings(place: Place, warn: (message: string) => void): Holding[] {
  const onUnreadable = (path: string, cause: string): void =>
    warn(`${path} cannot be read (${cause}), so sessions may be missing. Check its permissions.`);
  const found = place.transcriptFolders.flatMap((folder) => listSessions(folder, onUnreadable));
  const transcripts = groupBy(found, ({ id }) => id);
  const recordPaths = [...new Set([place.recordFolder, place.archiveFolder])]
    .flatMap((folder) => listHistoryFiles(folder, onUnreadable))
    .filter((path) => path.endsWith(RECORD_EXTENSION));
  const records = groupBy(recordPaths, parseRecordId);
  return [...new Set([...transcripts.keys(), ...records.keys()])].map((id) => {
    const recordPath = childPath(place.archiveFolder, id + RECORD_EXTENSION);
    return {
      id,
      place,
      transcripts: (transcripts.get(id) ?? []).toSorted((a, b) => (a.main?.sizeBytes ?? 0) - (b.main?.sizeBytes ?? 0)),
      recordPath,
      otherRecordPaths: (records.get(id) ?? []).filter((path) => path !== recordPath),
    };
  });
}
