// A session in a worktree belongs to its repository's project, also after the worktree has been deleted.
import { join, resolve } from 'node:path';
import { isCoworkSandbox } from '../claude/cowork.js';
import type { SessionRecord } from '../ledger/session.js';
import { readText, tryStat } from '../system/files.js';
import { isInside, pathKey } from '../system/paths.js';
import { findRepository } from '../system/repository.js';
import { isTrial, TRIAL_PROJECT } from './trials.js';

type KnownRepository = NonNullable<SessionRecord['repository']>;

const COWORK_PROJECT = 'Claude Cowork';
/** Where Claude Code makes worktrees, and where people commonly do. */
const WORKTREE_PATH = /^(.+?)[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/][^\\/]+/;

/** `owner/name`, without the host or any credentials. A remote that is a local folder gives no name. */
export function parseRemoteName(gitConfig: string): string | undefined {
  const remotes = [...gitConfig.matchAll(/^\s*\[remote "([^"]+)"\][^[]*?^\s*url\s*=\s*"?([^\s"]+)/gm)];
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2] ?? '';
  const path = /^(?:(?!file:)[a-z+]+:\/\/[^/]+\/|[^/\\:]{2,}:(?!\/\/)\/?)([^?#]+)/i.exec(url)?.[1];
  return path?.replace(/(?:\.git)?\/*$/, '');
}

function readRemoteName(root: string): string | undefined {
  const link = /^gitdir: (.+)$/m.exec(readText(join(root, '.git')) ?? '')?.[1]?.trim();
  // A submodule's config lies with its parent's, and a bare repository has no .git folder.
  return parseRemoteName(readText(resolve(root, link ?? '.git', 'config')) ?? readText(join(root, 'config')) ?? '');
}

/** From git's files while the folder exists, and else from the shape of its path. */
export function identifyRepository(folder: string): KnownRepository | undefined {
  const found = tryStat(folder) && findRepository(folder);
  const [checkout, root] = found ? [found.root, found.mainRoot] : (WORKTREE_PATH.exec(folder) ?? []);
  return checkout && root ? { root, checkout, name: readRemoteName(root) } : undefined;
}

export const movePath = (path: string, from: string, to: string): string =>
  isInside(path, from) ? to + path.slice(from.length) : path;

/** The same session as if it had run in another checkout of its repository, so that a file is one source in all of them. */
export function moveToCheckout(record: SessionRecord, target: string): SessionRecord {
  const { repository } = record;
  if (!repository) return record;
  const loaded = new Set(record.threads.flatMap(({ loads }) => loads.map(({ name }) => pathKey(name))));
  const moveName = (name: string): string => {
    // A session can enter a worktree on its way.
    const [entered, root] = WORKTREE_PATH.exec(name) ?? [];
    const moved = movePath(name, entered && root === repository.root ? entered : repository.checkout, target);
    // A session that loaded both checkouts' copies paid for two sources.
    return loaded.has(pathKey(moved)) ? name : moved;
  };
  return {
    ...record,
    project: movePath(record.project, repository.checkout, target),
    repository: { ...repository, checkout: target },
    threads: record.threads.map((thread) => ({
      ...thread,
      loads: thread.loads.map((load) => ({ ...load, name: moveName(load.name) })),
    })),
  };
}

/** The record as reports show it. */
export function assignToProject(record: SessionRecord): SessionRecord {
  if (isTrial(record)) return { ...record, project: TRIAL_PROJECT };
  if (isCoworkSandbox(record.project)) return { ...record, project: COWORK_PROJECT };
  return record.repository ? moveToCheckout(record, record.repository.root) : record;
}
