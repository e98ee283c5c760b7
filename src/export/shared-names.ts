// Names that mean the same on every machine of a team, and say nothing of this one.

import type { SessionRecord } from '../ledger/session.js';
import { INDEX_FILE, isInMemoryFolder } from '../memory/kinds.js';
import { askGitStatus } from '../system/git.js';
import { baseName, isInside, relativeTo } from '../system/paths.js';
import { plainText } from '../system/plain-text.js';

type SharedRepository = NonNullable<SessionRecord['repository']>;

const COMMON_FILES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'];
const HOME_FOLDER = /^(?:[a-z]:)?[\\/](?:(?:home|Users)[\\/][^\\/]+|root)?$/i;

/** A home folder under git is not a repository that a team shares, and its name is a person's. */
export const findSharedRepository = ({ repository }: SessionRecord, home: string): SharedRepository | undefined =>
  repository && !isInside(home, repository.root) && !HOME_FOLDER.test(repository.root) ? repository : undefined;

export const nameRepository = (repository: SharedRepository | undefined): string | null =>
  repository ? plainText(repository.name ?? baseName(repository.root)) : null;

/**
 * The files of a repository that git does not ignore. Where the repository is gone or on another machine, git cannot
 * tell, and none counts. A deleted file is judged by today's rules.
 */
export function findSharedFiles(records: readonly SessionRecord[]): Set<string> {
  const paths = records.flatMap(({ repository, threads }) =>
    threads.flatMap(({ loads }) =>
      loads.flatMap(({ name }) => (repository && isInside(name, repository.root) ? name : [])),
    ),
  );
  return new Set([...askGitStatus([...new Set(paths)])].flatMap(([path, status]) => (status === 'shared' ? path : [])));
}

/** A file outside the repository, or one that git ignores, is private, so only its sort is named. */
export function nameSource(
  name: string,
  repository: SharedRepository | undefined,
  sharedFiles: ReadonlySet<string>,
): string {
  if (name.startsWith('capture:')) return 'capture:session';
  if (/^[a-z]{2,}:/.test(name)) return name;
  const isInProjectsFolder = /[\\/]projects[\\/](?:-|[a-z]--)[^\\/]*[\\/]/i.test(name);
  const sort = COMMON_FILES.includes(baseName(name)) ? baseName(name) : 'other files';
  if (repository && isInside(name, repository.root) && !isInProjectsFolder) {
    const path = relativeTo(name, repository.root);
    return sharedFiles.has(name) || COMMON_FILES.includes(path) ? path : `private:${sort}`;
  }
  if (baseName(name) === INDEX_FILE) return `auto-memory:${INDEX_FILE}`;
  return isInMemoryFolder(name, []) ? 'auto-memory:topic files' : `outside:${sort}`;
}
