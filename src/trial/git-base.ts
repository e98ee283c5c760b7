// The memory files of a git ref, as the earlier side of a trial. The code stays as it is today.
import { join } from 'node:path';
import { isProseFile } from '../memory/kinds.js';
import { namedFiles } from '../memory/named-files.js';
import { type Checkout, loadCommit, loadWorkTree } from '../memory/repository-tree.js';
import type { MemoryTree } from '../memory/tree.js';
import { readBytes } from '../system/files.js';
import { git, gitList, workTreeFiles } from '../system/git.js';
import { asFields, parseJson } from '../system/json.js';
import { pathKey, relativeTo } from '../system/paths.js';
import type { Change } from './change.js';

/** A cut can move text into these, so they are taken from the ref too. */
const SKILL_FILE = /(?:^|\/)\.claude\/(?:skills|commands)\/.*\.md$/;

/** An import of package.json is memory too, but an older one would change the code under test. */
const listProse = ({ files }: MemoryTree): [path: string, raw: string][] =>
  files.filter(({ path, raw }) => raw !== '' && isProseFile(path)).map(({ path, raw }) => [path, raw]);

function restoreExcludes(path: string, earlierText: string | undefined): [string, Buffer][] {
  const now = asFields(parseJson(readBytes(path)?.toString() ?? ''));
  const { claudeMdExcludes } = asFields(parseJson(earlierText ?? ''));
  return JSON.stringify(claudeMdExcludes) === JSON.stringify(now.claudeMdExcludes)
    ? []
    : [[path, Buffer.from(JSON.stringify({ ...now, claudeMdExcludes }, null, 2))]];
}

export function readGitBase(checkout: Checkout, ref: string, home: string): Change {
  const { root, project } = checkout;
  const [then, now] = [listProse(loadCommit(checkout, ref)), listProse(loadWorkTree(checkout))];
  const listed = gitList(root, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', ref]) ?? [];
  const existed = new Set(listed.map((path) => join(root, path)));
  const show = (path: string): string | undefined =>
    git(root, ['cat-file', 'blob', `${ref}:${relativeTo(path, root)}`]);
  const today = workTreeFiles(root) ?? [];
  const findSkills = (paths: readonly string[]): string[] =>
    paths.filter((path) => SKILL_FILE.test(path)).map((path) => join(root, path));

  const added = [...now.map(([path]) => path), ...findSkills(today)].filter((path) => !existed.has(path));
  const settings = join(project, '.claude', 'settings.json');
  const earlierFiles = new Map<string, Buffer | null>([
    ...added.map((path): [string, null] => [path, null]),
    ...findSkills(listed).map((path): [string, Buffer] => [path, Buffer.from(show(path) ?? '')]),
    ...then.map(([path, raw]): [string, Buffer] => [path, Buffer.from(raw)]),
    ...restoreExcludes(settings, show(settings)),
  ]);
  const named = new Set(now.flatMap(([path, raw]) => namedFiles(raw, { path, cwd: project, home })));
  const newDocuments = today
    .map((path) => join(root, path))
    .filter((path) => !existed.has(path) && named.has(pathKey(path)));
  return {
    description: `the changes to memory since ${ref}`,
    earlierFiles,
    laterSettings: {},
    movedTo: [...new Set([...added, ...newDocuments])],
    warnings: [],
  };
}
