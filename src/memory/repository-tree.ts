// What a repository alone would load: no user-level, parent or git-ignored file.
import { dirname, join } from 'node:path';
import { warnOfBadSettings } from '../claude/settings-warnings.js';
import { MemtollError } from '../system/errors.js';
import { resolveLinks } from '../system/files.js';
import { git, ignoredAmong } from '../system/git.js';
import { asFields, parseJson } from '../system/json.js';
import { isInside, relativeTo } from '../system/paths.js';
import { shellWord } from '../system/plain-text.js';
import { findRepository, listAncestors } from '../system/repository.js';
import { listNestedFolders, loadInstructions } from './instructions.js';
import { warnOfUnlistedFolder } from './obstacles.js';
import { createRepositoryDisk } from './repository-disk.js';
import { addDiskFile, createFileList, type FileList, listCommit, listWorkTree } from './repository-files.js';
import { findFiles, requireFolder } from './scan-tree.js';
import type { DeadImport, MemoryTree } from './tree.js';

export interface Checkout {
  root: string;
  project: string;
}

export function findCheckout(folder: string): Checkout {
  requireFolder(folder);
  const project = resolveLinks(folder);
  return { project, root: findRepository(project)?.root ?? project };
}

/** No home folder is part of a repository. */
const NO_HOME = '/\0';

function loadListing({ root, project }: Checkout, listing: FileList): MemoryTree {
  const disk = createRepositoryDisk(root, listing);
  const settingsPath = join(project, '.claude', 'settings.json');
  const settingsText = disk.inspect(settingsPath)?.type === 'file' ? disk.read(settingsPath) : '';
  const memoryFiles = [...listing.files.keys()].filter((path) =>
    /(?:^|\/)(?:(?:CLAUDE|CLAUDE\.local|AGENTS)\.md$|\.claude\/rules\/)/.test(path),
  );
  const tree = loadInstructions({
    disk,
    project,
    home: NO_HOME,
    settings: { managed: {}, local: {}, user: {}, project: asFields(parseJson(settingsText ?? '')) },
    allowsExternalImports: false,
    launchFolders: listAncestors(project)
      .filter((folder) => isInside(folder, root))
      .reverse(),
    nestedFolders: listNestedFolders(
      memoryFiles.map((path) => join(root, path)),
      project,
    ),
  });
  return { ...tree, warnings: [...warnOfBadSettings(relativeTo(settingsPath, root), settingsText), ...tree.warnings] };
}

/** An import of a personal file is there for some people and not for others. */
function keepDeadForEveryone(root: string, { files }: FileList, imports: readonly DeadImport[]): DeadImport[] {
  const isBehindLink = (target: string): boolean =>
    listAncestors(dirname(target)).some((folder) => 'link' in (files.get(relativeTo(folder, root))?.findEntry() ?? {}));
  const inside = imports.filter(({ target }) => isInside(target, root) && !isBehindLink(target));
  const ignored = ignoredAmong(inside.map(({ target }) => target));
  return inside.filter(({ target }) => !ignored.has(target));
}

export function loadWorkTree(checkout: Checkout): MemoryTree {
  const { root } = checkout;
  const unlisted: string[] = [];
  const isRepository = findRepository(root) !== undefined;
  const list = isRepository ? listWorkTree(root) : createFileList();
  for (const path of isRepository ? [] : findFiles(['**'], root, (folder) => unlisted.push(folder)))
    addDiskFile(list, root, relativeTo(path, root));
  const tree = loadListing(checkout, list);
  return {
    ...tree,
    deadImports: keepDeadForEveryone(root, list, tree.deadImports),
    warnings: [...tree.warnings, ...unlisted.map(warnOfUnlistedFolder)],
  };
}

function adviseFetch(root: string, ref: string): string {
  const isShallow = git(root, ['rev-parse', '--is-shallow-repository'])?.trim() === 'true';
  const branch = ref.replace(/^origin\//, '');
  const isRelative = /[~^]/.test(ref) || /^[\da-f]{7,39}$/.test(ref);
  const refspec = /^[\da-f]{40}$/.test(ref) ? ref : `${branch}:${ref === branch ? branch : `refs/remotes/${ref}`}`;
  const fetch = isRelative
    ? `git fetch${isShallow ? ' --unshallow' : ''}`
    : `git fetch${isShallow ? ' --depth=1' : ''} origin ${shellWord(refspec.replace(/^-/, 'refs/heads/-'))}`;
  return isShallow
    ? `This clone is shallow: run "${fetch}", or set "fetch-depth: 0" on actions/checkout.`
    : `Check the name, or run "${fetch}".`;
}

export function loadCommit(checkout: Checkout, ref: string): MemoryTree {
  const { root } = checkout;
  if (!findRepository(root))
    throw new MemtollError(`--base needs a git repository, and ${root} is not in one. Use --budget instead.`);
  const commit = git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])?.trim();
  if (!commit) throw new MemtollError(`git does not know "${ref}" here. ${adviseFetch(root, ref)}`);
  return loadListing(checkout, listCommit(root, commit));
}
