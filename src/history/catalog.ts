// Finds every file of every session. A session is told by its id, whichever folders hold it.
import { listSessions, type SessionFiles } from '../claude/transcript/session-files.js';
import { childPath } from '../system/paths.js';
import { groupBy } from '../system/statistics.js';
import type { Account } from './accounts.js';
import { findRecordId, listHistoryFiles, RECORD_EXTENSION } from './record-files.js';

/** What one account holds of a session. */
export interface Holding {
  id: string;
  account: Account;
  /** One for each folder that has some, the largest last. */
  transcripts: SessionFiles[];
  /** Where this version saves its record. */
  recordPath: string;
  /** Records that an earlier version, another machine or a sync tool wrote. */
  otherRecordPaths: string[];
}

export function listHoldings(account: Account, warn: (message: string) => void): Holding[] {
  const onUnreadable = (path: string, cause: string): void =>
    warn(`${path} cannot be read (${cause}), so sessions may be missing. Check its permissions.`);
  const found = account.transcriptFolders.flatMap((folder) => listSessions(folder, onUnreadable));
  const transcripts = groupBy(found, ({ id }) => id);
  const recordPaths = [...new Set([account.recordFolder, account.archiveFolder])]
    .flatMap((folder) => listHistoryFiles(folder, onUnreadable))
    .filter((path) => path.endsWith(RECORD_EXTENSION));
  const records = groupBy(recordPaths, findRecordId);
  return [...new Set([...transcripts.keys(), ...records.keys()])].map((id) => {
    const recordPath = childPath(account.archiveFolder, id.replace(/[\\/]/g, '_') + RECORD_EXTENSION);
    return {
      id,
      account,
      transcripts: (transcripts.get(id) ?? []).toSorted((a, b) => (a.main?.sizeBytes ?? 0) - (b.main?.sizeBytes ?? 0)),
      recordPath,
      otherRecordPaths: (records.get(id) ?? []).filter((path) => path !== recordPath),
    };
  });
}
