// A project's memory files as a plan sees them: which it may change, and where it may write.

import { sep } from 'node:path';
import { isTrusted } from '../claude/client-state.js';
import { readClientSettings } from '../claude/settings.js';
import { launchFiles, type MemoryFile } from '../memory/tree.js';
import type { Project } from '../project/project.js';
import { type ProjectFiles, readProjectFiles } from '../project/repository/files.js';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { resolveExistingLinks, resolveLinks } from '../system/files.js';
import { memoize } from '../system/memoize.js';
import { fromHome, isInside, resolvePath, withSlashes } from '../system/paths.js';
import { linkBetween } from './edit/destination.js';
import { createFolderFinder, type DestinationFolders } from './edit/docs-folder.js';
import { listSources, type OpenFile, openFile, type Source } from './edit/source.js';

const DIGEST_CHARACTERS = 12;

/** What a plan may change, beyond the project's own memory. */
export interface Reach {
  /** The files that load in all of the user's projects. */
  includesUser?: boolean;
  /** One file that the user named, whether it is memory or not. */
  namedFile?: string;
}

export interface EditableProject extends Project {
  reach: Reach;
  filesByPath: Map<string, MemoryFile>;
  sources: Map<string, Source>;
  /** Reads and parses each file once. */
  open(path: string): OpenFile;
  findFolders(source: Source): DestinationFolders;
  /** Lists the repository once, and only when asked. */
  readFiles(): ProjectFiles;
}

export function makeEditable(project: Project, reach: Reach = {}): EditableProject {
  const sources = listSources(project, reach.namedFile);
  const findFolders = createFolderFinder([...sources.values()]);
  return {
    ...project,
    reach,
    filesByPath: new Map(project.tree.files.map((file) => [file.path, file])),
    sources,
    open: memoize((path: string) => openFile(sources.get(path) as Source)),
    findFolders,
    readFiles: memoize<void, ProjectFiles>(() => readProjectFiles(project.folder)),
  };
}

export const digestFile = ({ bytes }: OpenFile): string => computeDigest(bytes).slice(0, DIGEST_CHARACTERS);

/** A path as a plan spells it, so that the plan holds in any checkout. */
export const spellPath = ({ where, folder, root }: Project, path: string): string =>
  isInside(path, root) && !isInside(path, where.claude) ? linkBetween(folder, path) : fromHome(path, where.home);

export const resolveSpelling = ({ where, folder }: Project, spelling: string): string =>
  resolvePath(withSlashes(spelling), { cwd: folder, home: where.home });

/** Why a plan may not change this file. */
export function findReasonToSpare(
  project: EditableProject,
  { path, scope, loads, linkedFolder }: Source,
): string | undefined {
  const { where, folder, root, reach } = project;
  if (path === reach.namedFile) return undefined;
  if (scope === 'managed') return 'is managed by an administrator';
  if (loads === 'never') return 'never loads';
  if (scope === 'user') return reach.includesUser ? undefined : 'loads in all your projects and needs --user';
  if (scope !== 'auto' && !isInside(path, root)) return 'lies outside the project';
  if (scope !== 'auto') return linkedFolder && 'is a link to a file outside the project';
  const isRedirected = readClientSettings(where, folder).project.autoMemoryDirectory !== undefined;
  return isRedirected && !isTrusted(where, folder)
    ? 'is chosen by the settings of a project that you have not trusted'
    : undefined;
}

/** Refuses a file outside the project and the user's own folders, also one that a link leads out of them. */
export function requireInBounds({ root, reach }: EditableProject, source: Source | undefined, path: string): void {
  const isProjects = source === undefined || source.scope === 'project' || source.scope === 'local';
  const bounds = source?.linkedFolder ?? (isProjects ? root : source.owner);
  // The user's own folders are often links into a dotfiles repository.
  const real = isProjects ? resolveExistingLinks(path) : path;
  const isWithin = isInside(path, bounds) && isInside(real, isProjects ? resolveLinks(bounds) : bounds);
  if ((!isWithin && !(source && source.path === reach.namedFile)) || real.toLowerCase().split(sep).includes('.git'))
    throw new MemtollError(
      `${path} lies outside ${bounds}, or in .git, where a plan may not write. Choose a path inside it.`,
    );
}

/** What every session here pays for: the launch files, and those that they order read first. */
export const listPaidFiles = ({ tree, sources }: EditableProject): MemoryFile[] => [
  ...launchFiles(tree),
  ...tree.files.filter(({ path }) => sources.get(path)?.orderedBy),
];
