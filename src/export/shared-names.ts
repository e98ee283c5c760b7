// Names that mean the same on every machine of a team, and say nothing of this one.

import type { SessionRecord } from '../ledger/session.js';
import { INDEX_FILE, isInMemoryFolder } from '../memory/kinds.js';
import { baseName, isInside, relativeTo } from '../system/paths.js';
import { plainText } from '../system/plain-text.js';

type Repository = NonNullable<SessionRecord['repository']>;

const COMMON_FILES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'];
const HOME_FOLDER = /^(?:[a-z]:)?[\\/](?:(?:home|Users)[\\/][^\\/]+|root)?$/i;

/** A home folder under git is not a repository that a team shares, and its name is a person's. */
export const findSharedRepository = ({ repository }: SessionRecord, home: string): Repository | undefined =>
  repository && !isInside(home, repository.root) && !HOME_FOLDER.test(repository.root) ? repository : undefined;

export const nameRepository = (repository: Repository | undefined): string | null =>
  repository ? plainText(repository.name ?? baseName(repository.root)) : null;

/** A file outside the repository is private, so only its sort is named. */
export function nameSource(name: string, repository: Repository | undefined): string {
  if (name.startsWith('capture:')) return 'capture:session';
  if (/^[a-z]{2,}:/.test(name)) return name;
  const isInProjectsFolder = /[\\/]projects[\\/](?:-|[a-z]--)[^\\/]*[\\/]/i.test(name);
  if (repository && isInside(name, repository.root) && !isInProjectsFolder) return relativeTo(name, repository.root);
  if (baseName(name) === INDEX_FILE) return `auto-memory:${INDEX_FILE}`;
  if (isInMemoryFolder(name, [])) return 'auto-memory:topic files';
  return `outside:${COMMON_FILES.includes(baseName(name)) ? baseName(name) : 'other files'}`;
}
