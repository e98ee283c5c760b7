import { dirname, join } from 'node:path';
import { findProjectState, readClientState } from '../claude/client-state.js';
import { type ClientSettings, readClientSettings, readSwitch } from '../claude/settings.js';
import { listSettingsWarnings } from '../claude/settings-warnings.js';
import { stripComments } from '../markdown/comments.js';
import { resolveLinks, tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { fromFolder, isInside } from '../system/paths.js';
import { findRepository, listAncestors } from '../system/repository.js';
import { readExactCounts } from '../tokens/exact-counts.js';
import { agentIndexPaths, autoMemoryFolder, isAutoMemoryOn, readAutoMemory } from './auto-memory.js';
import { realDisk } from './disk.js';
import { findMainAgentIndex } from './extensions/find-extensions.js';
import { listNestedFolders, loadInstructions } from './instructions.js';
import { INDEX_FILE } from './kinds.js';
import { type LaunchSet, listLaunchFiles } from './launch-set.js';
import { measureLoadedText } from './loaded-text.js';
import { loadAutoMemoryFile } from './memory-file.js';
import { describeObstacle, warnOfObstacle } from './obstacles.js';
import { readFacts } from './read-facts.js';
import { launchFiles, type MemoryFile, type MemoryTree } from './tree.js';

function hasApprovedExternalImports(where: Locations, folders: readonly string[]): boolean {
  const state = readClientState(where);
  return folders.some((folder) => findProjectState(state, folder).hasClaudeMdExternalIncludesApproved === true);
}

function loadInstructionsAt(
  where: Locations,
  project: string,
  settings: ClientSettings,
  nestedFolders: string[],
): MemoryTree {
  const { root = project, mainRoot = project } = findRepository(project) ?? {};
  const launchFolders = listAncestors(project).slice(0, -1).reverse();
  // A worktree inside its own repository has its own copy of what is checked in.
  const isNestedWorktree = root !== mainRoot && isInside(root, mainRoot);
  return loadInstructions({
    disk: realDisk,
    project,
    home: where.home,
    settings,
    allowsExternalImports: hasApprovedExternalImports(where, [project, mainRoot]),
    launchFolders,
    localOnlyFolders: launchFolders.filter(
      (folder) => isNestedWorktree && isInside(folder, mainRoot) && !isInside(folder, root),
    ),
    nestedFolders,
    managedFolder: where.managed,
    userFolder: where.claude,
  });
}

/** Finds files by glob under a folder. Launch memory needs none, so the status line's estimate goes without. */
export type FindFiles = (patterns: string[], folder: string) => string[];

/** Names in the wrong case are found too, so that they can be reported. */
const NESTED_FILES = ['**/{[Cc][Ll][Aa][Uu][Dd][Ee]{,.local}.[Mm][Dd],AGENTS.md}', '**/.claude/rules/**/*.md'];

function loadAutoMemory(
  where: Locations,
  project: string,
  folder: string,
  findFiles: FindFiles,
  mainAgentIndex?: string,
): MemoryFile[] {
  const agentIndexes = agentIndexPaths(where, project);
  const topics = [folder, ...agentIndexes.map(({ path }) => dirname(path))].flatMap((each) =>
    findFiles(['**/*.md'], each)
      .filter((path) => path !== join(each, INDEX_FILE))
      .sort(),
  );
  return [
    ...loadAutoMemoryFile(join(folder, INDEX_FILE), 'index', { loads: 'launch' }),
    ...agentIndexes.flatMap(({ path, agentType }) =>
      loadAutoMemoryFile(
        path,
        'index',
        path === mainAgentIndex ? { loads: 'launch' } : { loads: 'lazy', why: `when the ${agentType} subagent starts` },
      ),
    ),
    ...topics.flatMap((path) => loadAutoMemoryFile(path, 'topic', { loads: 'lazy', why: 'when Claude reads it' })),
  ];
}

const switchOff = (file: MemoryFile): MemoryFile =>
  file.kind === 'topic'
    ? file
    : { ...file, trigger: undefined, ...describeObstacle('switchedOff', 'CLAUDE_CODE_DISABLE_CLAUDE_MDS is set') };

export function loadTree(where: Locations, folder: string, findFiles: FindFiles = () => []): MemoryTree {
  const project = resolveLinks(folder);
  const settings = readClientSettings(where, project);
  const nestedFolders = listNestedFolders(findFiles(NESTED_FILES, project), project);
  const tree = loadInstructionsAt(where, project, settings, nestedFolders);

  const memoryFolder = autoMemoryFolder(where, project, settings);
  const hasAutoMemory = isAutoMemoryOn(where, settings);
  const found = tree.files.concat(
    hasAutoMemory
      ? loadAutoMemory(where, project, memoryFolder, findFiles, findMainAgentIndex(where, project, settings))
      : loadAutoMemoryFile(
          join(memoryFolder, INDEX_FILE),
          'index',
          describeObstacle('switchedOff', 'auto memory is off'),
        ),
  );
  const files = readSwitch('CLAUDE_CODE_DISABLE_CLAUDE_MDS', where, settings) ? found.map(switchOff) : found;
  return {
    ...tree,
    files,
    autoMemoryFolder: hasAutoMemory ? memoryFolder : undefined,
    warnings: [
      ...listSettingsWarnings(where, project),
      ...tree.warnings,
      ...files.flatMap(({ path, obstacle }) => warnOfObstacle(fromFolder(path, project, where.home), obstacle)),
    ],
  };
}

function readLaunch(where: Locations, project: string): LaunchSet | undefined {
  if (!tryStat(project)?.isDirectory()) return undefined;
  const from = { cwd: project, home: where.home, exact: readExactCounts(where) };
  const files = launchFiles(loadTree(where, project))
    .filter((file) => file.kind === 'instructions')
    .map((file) => measureLoadedText(file.path, file, from));
  const auto = readAutoMemory(where, project, readClientSettings(where, project), (path) =>
    readFacts(path, true, from, stripComments),
  );
  // Without an index there is no telling whether that client had auto memory at all.
  const set: LaunchSet = { evidence: 'disk', files, ...auto, hasAutoMemory: auto.index !== undefined };
  return listLaunchFiles(set).length > 0 ? set : undefined;
}

/** Today's launch memory, as an estimate for a session that left no better evidence. */
export function launchOnDisk(where: Locations, project: string): LaunchSet | undefined {
  try {
    return readLaunch(where, project);
  } catch {
    // Memory is then unknown, and the session's other figures still count. `scan` names the cause.
    return undefined;
  }
}
