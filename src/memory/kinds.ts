import type { SourceRules } from '../config/config.js';
import { matchAnyGlob } from '../system/glob-list.js';
import { memoize } from '../system/memoize.js';
import { isInside, pathKey } from '../system/paths.js';

export const INDEX_FILE = 'MEMORY.md';

// Folders under `projects` are named after an absolute path, which tells them from a user's own ~/projects/x/memory.
// It is matched against a path in lower case.
const MEMORY_FOLDER =
  /\/(?:\.claude\/projects\/[^/]+\/memory|projects\/(?:-|[a-z]--)[^/]*\/memory|\.claude[^/]*\/agent-memory(?:-local)?|\.serena\/memories)(?:\/|$)/;
const PROSE_EXTENSIONS = ['.md', '.mdx', '.txt', '.rst'];
const INSTRUCTIONS_FILE = /\/(?:(?:CLAUDE|CLAUDE\.local|AGENTS)\.md|\.claude\/rules\/.+\.md)$/i;

export const isProseFile = (path: string): boolean =>
  PROSE_EXTENSIONS.includes(path.slice(path.lastIndexOf('.')).toLowerCase());
export const isInstructionsFile = (path: string): boolean => isProseFile(path) && INSTRUCTIONS_FILE.test(pathKey(path));

/** `indexFolders` are those that a MEMORY.md loaded from, which covers a moved auto-memory folder. */
export const isInMemoryFolder = (path: string, indexFolders: readonly string[]): boolean =>
  MEMORY_FOLDER.test(pathKey(path).toLowerCase()) || indexFolders.some((folder) => isInside(path, folder));

const compilePointedGlobs = memoize(({ pointedGlobs }: SourceRules) => matchAnyGlob(pointedGlobs));

export const matchesPointedGlob = (path: string, rules: SourceRules): boolean => compilePointedGlobs(rules)(path);
