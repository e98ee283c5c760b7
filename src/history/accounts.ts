// Where sessions come from: this account, and any other folder that the user names.
import { basename, dirname, join } from 'node:path';
import { listCoworkConfigFolders } from '../claude/cowork.js';
import { resolveLinks, tryStat } from '../system/files.js';
import { hashText } from '../system/hash.js';
import { historyFolder, type Locations, transcriptsFolder } from '../system/locations.js';

/** The sessions of one account or machine. */
export interface Account {
  /** The folder that the user named. This account has none. */
  namedFolder?: string;
  /** Its config folder, and the memtoll folder that holds its hook logs. */
  where: Locations;
  transcriptFolders: string[];
  /** Holds records that were written there. */
  recordFolder: string;
  /** Where its sessions are saved. It always lies in this user's memtoll folder. */
  archiveFolder: string;
}

/** Sessions from other folders are saved apart, so that they count only while their folder is named. */
export const borrowedFolder = (where: Locations): string => join(historyFolder(where), 'from');

const findOwnAccount = (where: Locations): Account => ({
  where,
  transcriptFolders: [where.claude, ...listCoworkConfigFolders(where)].map((claude) =>
    transcriptsFolder({ ...where, claude }),
  ),
  recordFolder: historyFolder(where),
  archiveFolder: historyFolder(where),
});

/** `folder` is a home, a config folder or a memtoll folder, or a copy of a `projects` or `history` folder. */
function findOtherAccount(own: Locations, folder: string): Account {
  const holds = (name: string): boolean => tryStat(join(folder, name))?.isDirectory() === true;
  const archiveFolder = join(borrowedFolder(own), hashText(folder));
  if (holds('.claude/projects') || holds('.claude/memtoll'))
    return { ...findOtherAccount(own, join(folder, '.claude')), archiveFolder };
  if (holds('projects') || holds('memtoll') || holds('history')) {
    const where = { ...own, claude: folder, state: holds('memtoll') ? join(folder, 'memtoll') : folder };
    return { where, transcriptFolders: [transcriptsFolder(where)], recordFolder: historyFolder(where), archiveFolder };
  }
  const where = { ...own, claude: dirname(folder), state: basename(folder) === 'history' ? dirname(folder) : folder };
  return { where, transcriptFolders: [folder], recordFolder: folder, archiveFolder };
}

/** This account comes first. */
export function listAccounts(where: Locations, configured: readonly string[]): Account[] {
  const others = new Set([...(where.otherFolders ?? []), ...configured].map(resolveLinks));
  others.delete(resolveLinks(where.claude));
  return [
    findOwnAccount(where),
    ...[...others].map((folder) => ({ ...findOtherAccount(where, folder), namedFolder: folder })),
  ];
}

/** A warning for each named folder that is gone or holds no session. */
export function describeMissingAccounts(accounts: readonly Account[], withSessions: readonly Account[]): string[] {
  return accounts.flatMap((account) => {
    const { namedFolder } = account;
    if (namedFolder === undefined) return [];
    if (!tryStat(namedFolder))
      return `${namedFolder} is not there, so only the sessions saved from it earlier count. Mount it, or remove it from "from" or CLAUDE_CONFIG_DIR.`;
    if (withSessions.includes(account)) return [];
    return `No sessions in ${namedFolder}. Name a Claude Code config folder, or a copy of memtoll's history folder.`;
  });
}
