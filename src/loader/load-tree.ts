import { dirname, join } from 'node:path';
import { stripComments } from '../markdown/comments.js';
import { agentIndexPaths, autoMemoryFolder, isAutoMemoryOn, readAutoMemory } from '../memory/auto-memory.js';
import { type ClientSettings, isSwitchedOn, readClientSettings } from '../memory/client-settings.js';
import { INDEX_FILE } from '../memory/kinds.js';
import { filesOf, type LaunchSet } from '../memory/launch-set.js';
import { asLoaded, factsOf, MAX_MEMORY_BYTES, sizeAsLoaded } from '../memory/loaded-text.js';
import { readFacts } from '../memory/read-facts.js';
import { ancestorsOf, findRepository } from '../memory/repository.js';
import { launchFiles, type MemoryFile, type MemoryTree } from '../memory/tree.js';
import { readFields, readText, realPathOf, statOf } from '../platform/files.js';
import type { Locations } from '../platform/locations.js';
import { fieldsOf } from '../text/json.js';
import { isInside } from '../text/paths.js';
import { estimateSize } from '../tokens/estimate.js';
import { realDisk } from './disk.js';
import { loadInstructions, nestedFoldersOf } from './instructions.js';

function hasApprovedExternalImports(where: Locations, folders: readonly string[]): boolean {
  const projects = fieldsOf(
    readFields(join(where.env.CLAUDE_CONFIG_DIR ? where.claude : where.home, '.claude.json')).projects,
  );
  return folders.some(
    (folder) => fieldsOf(projects[folder.replaceAll('\\', '/')]).hasClaudeMdExternalIncludesApproved === true,
  );
}

function instructionsAt(
  where: Locations,
  project: string,
  settings: ClientSettings,
  nestedFolders: string[],
): MemoryTree {
  const { root = project, mainRoot = project } = findRepository(project) ?? {};
  const launchFolders = ancestorsOf(project).slice(0, -1).reverse();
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

function indexFile(path: string, timing: Pick<MemoryFile, 'loads' | 'why'>): MemoryFile[] {
  const raw = readText(path, MAX_MEMORY_BYTES) ?? '';
  const loaded = asLoaded(raw, true, stripComments);
  return loaded.text === ''
    ? []
    : [{ path, kind: 'index', scope: 'auto', raw, ...loaded, size: sizeAsLoaded(loaded), ...timing }];
}

function topicFile(path: string): MemoryFile {
  const raw = readText(path, MAX_MEMORY_BYTES) ?? '';
  return {
    path,
    kind: 'topic',
    scope: 'auto',
    loads: 'lazy',
    why: 'when Claude reads it',
    raw,
    text: raw,
    size: estimateSize(raw),
  };
}

/** Finds files by glob under a folder. Launch memory needs none, so the status line's estimate goes without. */
export type FindFiles = (patterns: string[], folder: string) => string[];

const NESTED_FILES = ['**/{CLAUDE.md,CLAUDE.local.md,AGENTS.md}', '**/.claude/rules/**/*.md'];

export function loadTree(where: Locations, folder: string, findFiles: FindFiles = () => []): MemoryTree {
  const project = realPathOf(folder);
  const settings = readClientSettings(where, project);
  const tree = instructionsAt(where, project, settings, nestedFoldersOf(findFiles(NESTED_FILES, project), project));

  const memoryFolder = autoMemoryFolder(where, project, settings);
  const index = join(memoryFolder, INDEX_FILE);
  if (isAutoMemoryOn(where, settings)) {
    tree.autoMemoryFolder = memoryFolder;
    const agentIndexes = agentIndexPaths(where, project);
    const topics = [memoryFolder, ...agentIndexes.map(({ path }) => dirname(path))].flatMap((each) =>
      findFiles(['**/*.md'], each)
        .filter((path) => path !== join(each, INDEX_FILE))
        .sort(),
    );
    tree.files.push(
      ...indexFile(index, { loads: 'launch' }),
      ...agentIndexes.flatMap(({ path, agentType }) =>
        indexFile(path, { loads: 'lazy', why: `when the ${agentType} subagent starts` }),
      ),
      ...topics.map(topicFile),
    );
  } else tree.files.push(...indexFile(index, { loads: 'never', why: 'auto memory is off' }));

  if (isSwitchedOn('CLAUDE_CODE_DISABLE_CLAUDE_MDS', where, settings)) {
    for (const file of tree.files)
      if (file.kind !== 'topic') Object.assign(file, { loads: 'never', why: 'CLAUDE_CODE_DISABLE_CLAUDE_MDS is set' });
  }
  return tree;
}

function readLaunch(where: Locations, project: string): LaunchSet | undefined {
  if (!statOf(project)?.isDirectory()) return undefined;
  const from = { cwd: project, home: where.home };
  const files = launchFiles(loadTree(where, project))
    .filter((file) => file.kind === 'instructions')
    .map((file) => factsOf(file.path, file, from));
  const auto = readAutoMemory(where, project, readClientSettings(where, project), (path) =>
    readFacts(path, true, from, stripComments),
  );
  // Without an index there is no telling whether that client had auto memory at all.
  const set: LaunchSet = { evidence: 'disk', files, ...auto, hasAutoMemory: auto.index !== undefined };
  return filesOf(set).length > 0 ? set : undefined;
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
