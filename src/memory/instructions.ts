// The order in which Claude Code looks for instruction files.
import { isAbsolute, join, posix } from 'node:path';
import { type ClientSettings, findSetting, SETTINGS_SCOPES } from '../claude/settings.js';
import { escapeGlob } from '../system/glob.js';
import { matchAnyGlob } from '../system/glob-list.js';
import { asFields, asString, asStrings } from '../system/json.js';
import { memoize } from '../system/memoize.js';
import { isInside, withSlashes } from '../system/paths.js';
import { groupBy } from '../system/statistics.js';
import { estimateSize } from '../tokens/estimate.js';
import type { Disk } from './disk.js';
import { noteMisnamedFiles } from './misnamed-files.js';
import { type ProjectFolders, visitProjectFolders } from './project-folders.js';
import { MAX_GLOB_CHARACTERS } from './rule-scope.js';
import { findOwnerFolder, type MemoryFile, type MemoryTree } from './tree.js';
import { type Origin, visitFile, visitRules, type Walk } from './walk.js';

export interface InstructionSources extends ProjectFolders {
  disk: Disk;
  project: string;
  home: string;
  settings: ClientSettings;
  allowsExternalImports: boolean;
  managedFolder?: string;
  userFolder?: string;
}

function findAgentsMode(settings: ClientSettings): string {
  const plugin = asFields(asFields(findSetting(settings, 'pluginConfigs', ['managed', 'user']))['agents-md@builtin']);
  return asString(asFields(plugin.options).instructionFiles) ?? 'claude-md-or-agents-md';
}

/** The client also tries an absolute pattern with links resolved, up to the parent of the last name before a wildcard. */
function addResolvedGlob(glob: string, disk: Disk): string[] {
  const folder = posix.dirname(/^[^*?{[]*/.exec(glob)?.[0] ?? '');
  return isAbsolute(glob) && folder !== '/'
    ? [glob, escapeGlob(withSlashes(disk.realPath(folder))) + glob.slice(folder.length)]
    : [glob];
}

function compileExcludes(settings: ClientSettings, disk: Disk): (path: string) => boolean {
  const globs = SETTINGS_SCOPES.flatMap((scope) => asStrings(settings[scope].claudeMdExcludes))
    .filter((glob) => glob !== '' && glob.length <= MAX_GLOB_CHARACTERS)
    .flatMap((glob) => addResolvedGlob(withSlashes(glob), disk));
  // The client takes each entry by itself, so one that starts with `!` excludes all that it does not name.
  const isNamed = matchAnyGlob(globs.filter((glob) => !/^!(?!\()/.test(glob)));
  const spared = globs.filter((glob) => /^!(?!\()/.test(glob)).map((glob) => matchAnyGlob([glob.slice(1)]));
  return (path) => isNamed(path) || spared.some((matches) => !matches(path));
}

function visitManagedFolder(walk: Walk, folder: string, settings: ClientSettings): void {
  const policy = asString(settings.managed.claudeMd)?.trim();
  if (policy) {
    const path = join(folder, 'managed-settings.json');
    const content = { raw: policy, text: policy, size: estimateSize(policy) };
    walk.tree.files.push({ path, kind: 'instructions', scope: 'managed', loads: 'launch', ...content });
  }
  const origin: Origin = { scope: 'managed', folder: walk.tree.project };
  visitFile(walk, join(folder, 'CLAUDE.md'), origin);
  visitRules(walk, join(folder, '.claude', 'rules'), origin);
}

function visitUserFolder(walk: Walk, folder: string): void {
  const origin: Origin = { scope: 'user', folder: walk.tree.project };
  visitFile(walk, join(folder, 'CLAUDE.md'), origin);
  visitRules(walk, join(folder, 'rules'), origin);
  noteMisnamedFiles(walk, folder, origin, true);
}

/** Several routes can lead to a file. It is listed once, by the first of those that load it soonest. */
function dropRepeats(files: readonly MemoryFile[], disk: Disk): MemoryFile[] {
  const rank = ({ loads }: MemoryFile): number => (loads === 'launch' ? 0 : loads === 'never' ? 2 : 1);
  const routes = groupBy(files, (file) => disk.realPath(file.path));
  const kept = new Set([...routes.values()].map((same) => same.toSorted((a, b) => rank(a) - rank(b))[0]));
  return files.filter((file) => kept.has(file));
}

export function loadInstructions(sources: InstructionSources): MemoryTree {
  const { project, home, settings, managedFolder, userFolder, allowsExternalImports } = sources;
  const disk: Disk = { ...sources.disk, realPath: memoize(sources.disk.realPath) };
  const tree: MemoryTree = { project, files: [], deadImports: [], warnings: [] };
  const isExcluded = compileExcludes(settings, disk);
  const walk: Walk = { disk, home, tree, isExcluded, allowsExternalImports, visited: new Set() };
  const mode = findAgentsMode(settings);

  if (managedFolder) visitManagedFolder(walk, managedFolder, settings);
  if (mode !== 'managed-only') {
    if (userFolder) visitUserFolder(walk, userFolder);
    visitProjectFolders(walk, sources, mode);
  }
  const deadImports = [...new Map(tree.deadImports.map((each) => [JSON.stringify(each), each])).values()];
  return { ...tree, deadImports, files: dropRepeats(tree.files, disk) };
}

/** The folders below the project that these memory files belong to. */
export function listNestedFolders(paths: readonly string[], project: string): string[] {
  const owners = paths.map(findOwnerFolder).filter((owner) => owner !== project && isInside(owner, project));
  return [...new Set(owners)].sort();
}
