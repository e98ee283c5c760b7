import { existsSync } from 'node:fs';
import type * as Os from 'node:os';
import { join, resolve } from 'node:path';
import { hashText } from './hash.js';
import { childPath, expandHome } from './paths.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Locations {
  env: Environment;
  home: string;
  /** Claude Code's config folder. */
  claude: string;
  /** Further folders whose sessions count too. Nothing is written there. */
  otherFolders?: string[];
  /** Where an administrator's settings and CLAUDE.md live. */
  managed: string;
  /** memtoll's own folder. */
  state: string;
}

const MANAGED: Readonly<Record<string, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function locate(env: Environment = process.env): Locations {
  // Hooks rarely need `node:os`, and loading it is a good part of their run.
  const home =
    (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || (require('node:os') as typeof Os).homedir();
  const absolute = (path: string): string => resolve(expandHome(path, home));
  const listed = env.CLAUDE_CONFIG_DIR ?? '';
  // ccusage takes a comma list here. One folder's own name may hold a comma too.
  const folders = listed.includes(',') && !existsSync(absolute(listed)) ? listed.split(/\s*,\s*/) : [listed];
  const [claude = join(home, '.claude'), ...otherFolders] = folders.filter(Boolean).map(absolute);
  return {
    env,
    home,
    claude,
    otherFolders,
    managed: env.MEMTOLL_MANAGED_DIR || (MANAGED[process.platform] ?? '/etc/claude-code'),
    state: env.MEMTOLL_HOME ? absolute(env.MEMTOLL_HOME) : join(claude, 'memtoll'),
  };
}

/** Ids come from outside, so one that is not a plain name never reaches the file system. */
const safeFileName = (id: string): string => (/^\w[\w.-]{0,120}$/.test(id) ? id : `_${hashText(id)}`);

export const transcriptsFolder = (where: Locations): string => join(where.claude, 'projects');
export const eventsFolder = (where: Locations): string => childPath(where.state, 'events');
export const historyFolder = (where: Locations): string => join(where.state, 'history');
export const splitsFolder = (where: Locations): string => join(where.state, 'splits');
export const reportPath = (where: Locations): string => join(where.state, 'reports', 'memtoll-report.html');
export const cacheFolder = (where: Locations): string => join(where.state, 'cache');
export const eventLogPath = (where: Locations, sessionId: string): string =>
  childPath(eventsFolder(where), `${safeFileName(sessionId)}.jsonl`);
