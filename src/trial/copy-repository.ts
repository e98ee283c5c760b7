import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { MemtollError } from '../system/errors.js';

/** Inside a git hook these name the real repository, and git in the copy would follow them. */
export const NO_GIT_LOCATION = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/**
 * Gives the copy a repository of its own, with the same history and no remote to push to.
 * Git is told to overlook `changed`, so that `git status` reads the same on both sides.
 */
export async function cloneRepository(root: string, copy: string, changed: readonly string[]): Promise<void> {
  const git = (cwd: string, ...args: string[]): Promise<{ failed: boolean; stderr: string }> =>
    execa('git', ['-c', 'core.hooksPath=', ...args], { cwd, env: NO_GIT_LOCATION, reject: false });
  const cloned = await git(root, 'clone', '--quiet', '--shared', '--no-checkout', '--origin', 'origin', root, copy);
  if (cloned.failed)
    throw new MemtollError(`git could not copy ${root} (${cloned.stderr}). Check that "git status" works there.`);
  await git(copy, 'remote', 'remove', 'origin');
  await git(copy, 'read-tree', 'HEAD');
  for (const path of changed) await git(copy, 'update-index', '--skip-worktree', '--', path);
  mkdirSync(join(copy, '.git', 'info'), { recursive: true });
  const patterns = changed.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`);
  appendFileSync(join(copy, '.git', 'info', 'exclude'), `\n${patterns.join('')}`);
}
