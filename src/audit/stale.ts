// Proves a mention stale: the thing was in the repository when the line was written, and is not now.

import { listAbsent, readScripts } from '../project/repository/absent.js';
import { CODE_FILE, createEndingFinder } from '../project/repository/files.js';
import { createWritingFinder } from '../project/repository/history.js';
import type { Mention, ParsedFile } from '../project/repository/mentions.js';
import { git, gitList } from '../system/git.js';
import { memoize } from '../system/memoize.js';
import { isInside } from '../system/paths.js';
import { groupBy } from '../system/statistics.js';
import type { AuditContext } from './rule.js';
import { isShipped } from './shipped.js';

export interface Stale extends Mention {
  /** Where it lay then, from the repository's root. Absent when git cannot show that it was ever there. */
  wasIn?: string;
  writtenAt?: number;
}

/** The files that speak of this project. The user's own and those above it speak of others too, as templates do. */
export function listOwnFiles({ loaded, folder, readFiles }: AuditContext): ParsedFile[] {
  const { root } = readFiles();
  return loaded.filter(
    ({ path, scope }) => scope === 'auto' || (scope !== 'user' && isInside(path, root) && !isShipped(path, folder)),
  );
}

/** Gives the place of each mention's subject in one commit. */
function createLocator(
  root: string,
  commitId: string,
  mentions: readonly Mention[],
): (mention: Mention) => string | undefined {
  const findEnding = createEndingFinder(gitList(root, ['ls-tree', '-r', '-z', '--name-only', commitId]) ?? []);
  const names = [...new Set(mentions.flatMap(({ kind, spelling }) => (kind === 'name' ? spelling : [])))];
  const search = [
    'grep',
    '-I',
    '-o',
    '-z',
    '-w',
    '-F',
    '--no-color',
    '--no-line-number',
    '--no-column',
    '-f',
    '-',
    commitId,
  ];
  const hits = names.length > 0 ? (git(root, search, names.join('\n')) ?? '').split('\n') : [];
  const holders = hits
    .map((hit) => hit.slice(commitId.length + 1).split('\0'))
    .filter(([path = '']) => CODE_FILE.test(path));
  const listScripts = memoize((path: string) => readScripts(git(root, ['cat-file', 'blob', `${commitId}:${path}`])));
  return ({ kind, spelling }) => {
    if (kind === 'name') return holders.find(([, name]) => name === spelling)?.[0];
    if (kind === 'script') return findEnding('package.json').find((path) => listScripts(path).includes(spelling));
    return findEnding(spelling).sort((a, b) => a.length - b.length)[0];
  };
}

/** Every absent mention, with its proof where git has one. */
export const findStale = memoize((context: AuditContext): Stale[] => {
  const files = listOwnFiles(context);
  const { root, hasGit } = context.readFiles();
  const absent = listAbsent(context, context.readFiles(), files);
  if (!hasGit || absent.length === 0) return absent;
  const findWriting = memoize((path: string) => createWritingFinder(root, path));
  const head = git(root, ['rev-parse', 'HEAD'])?.trim();
  const dated = absent.map((mention) => ({ ...mention, writing: findWriting(mention.path)(mention.line - 1) }));
  // Of a line and a deletion that are both not committed, nobody knows which came first.
  const byCommit = groupBy(dated, ({ writing }) =>
    writing?.isByFileTime && writing.id === head ? undefined : writing?.id,
  );
  return [...byCommit].flatMap(([commitId, own]) => {
    const locate = commitId === undefined ? undefined : createLocator(root, commitId, own);
    return own.map(({ writing, ...mention }) => ({ ...mention, wasIn: locate?.(mention), writtenAt: writing?.at }));
  });
});
