import { basename, dirname } from 'node:path';
import { execaSync } from 'execa';
import { resolveExistingLinks } from './files.js';
import { memoize } from './memoize.js';
import { withSlashes } from './paths.js';
import { findRepository } from './repository.js';
import { groupBy } from './statistics.js';

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

function runGit(cwd: string, args: readonly string[], input: string = ''): { stdout: string; exitCode?: number } {
  const env = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0' };
  const settings = ['-C', cwd, '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];
  return execaSync('git', [...settings, ...args], {
    // Windows looks for a program in the working folder first, where a repository could have put its own.
    cwd: dirname(process.execPath),
    env,
    input,
    reject: false,
    stripFinalNewline: false,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
}

/** Gives `undefined` when git fails or is missing. It never writes: not the index, and not objects fetched on demand. */
export function git(cwd: string, args: readonly string[], input?: string): string | undefined {
  const { stdout, exitCode } = runGit(cwd, args, input);
  return exitCode === 0 ? stdout : undefined;
}

export const gitList = (cwd: string, args: readonly string[], input?: string): string[] | undefined =>
  git(cwd, args, input)
    ?.split('\0')
    .filter((entry) => entry !== '');

/** Tracked and untracked files, without the ignored, from `cwd` down. */
export const workTreeFiles = (cwd: string): string[] | undefined =>
  gitList(cwd, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);

/** `unknown`: git failed or is missing. `outside`: no repository holds the path. */
export type GitStatus = 'ignored' | 'shared' | 'outside' | 'unknown';

/** What git would do with each path, whether it exists or not. Links are followed, and a folder's path ends in a slash. */
export function askGitStatus(paths: readonly string[]): Map<string, GitStatus> {
  const findRoot = memoize((folder: string) => findRepository(folder)?.root);
  const places = paths.map((path) => ({ path, real: resolveExistingLinks(path) }));
  const statuses = new Map<string, GitStatus>();
  for (const [root, own] of groupBy(places, ({ real }) => findRoot(dirname(real)))) {
    const spellings = own.map(({ path, real }) => withSlashes(real) + (path.endsWith('/') ? '/' : ''));
    const answer =
      root === undefined ? undefined : runGit(root, ['check-ignore', '-z', '--stdin'], spellings.join('\0'));
    const ignored = new Set(answer?.stdout?.split('\0'));
    // Git exits with 1 when it ignores none of the paths.
    const otherwise = !answer ? 'outside' : answer.exitCode === 0 || answer.exitCode === 1 ? 'shared' : 'unknown';
    for (const [at, { path }] of own.entries())
      statuses.set(path, ignored.has(spellings[at] as string) ? 'ignored' : otherwise);
  }
  return statuses;
}

export const ignoredAmong = (paths: readonly string[]): Set<string> =>
  new Set([...askGitStatus(paths)].flatMap(([path, status]) => (status === 'ignored' ? [path] : [])));

export const isTracked = (path: string): boolean =>
  Boolean(git(dirname(path), ['--literal-pathspecs', 'ls-files', '--', basename(path)]));
