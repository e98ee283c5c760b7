// The instruction files of the project's folder, the folders above it and those below.
import { join } from 'node:path';
import { noteMisnamedFiles } from './misnamed-files.js';
import type { Obstacle } from './obstacles.js';
import { noteNever, type Origin, visitFile, visitRules, type Walk } from './walk.js';

export interface ProjectFolders {
  /** From the outermost folder down to the project. */
  launchFolders: string[];
  /** Launch folders of which only CLAUDE.local.md loads. */
  localOnlyFolders?: string[];
  /** Folders below the project that hold memory files. */
  nestedFolders: string[];
}

const CLAUDE_FILES = ['CLAUDE.md', join('.claude', 'CLAUDE.md')];
const LOCAL_FILE = 'CLAUDE.local.md';
const AGENTS_FILES = ['AGENTS.md', join('.claude', 'AGENTS.md')];

function noteIfPresent(walk: Walk, path: string, origin: Origin, obstacle: Obstacle, why?: string): void {
  if (walk.disk.inspect(path)) noteNever(walk, path, origin, obstacle, why);
}

function visitFolder(walk: Walk, folders: ProjectFolders, origin: Origin): void {
  const { folder } = origin;
  const configFolder = join(folder, '.claude');
  if (!folders.localOnlyFolders?.includes(folder)) {
    visitFile(walk, join(folder, 'CLAUDE.md'), origin);
    noteMisnamedFiles(walk, folder, origin, false);
    // The home folder's .claude is never a parent project's. If it is the user's config folder, it is loaded already.
    if (folder === walk.home && folder !== walk.tree.project) {
      noteIfPresent(walk, join(configFolder, 'CLAUDE.md'), origin, 'otherProfile');
    } else if (walk.disk.inspect(configFolder)) {
      visitFile(walk, join(configFolder, 'CLAUDE.md'), origin);
      visitRules(walk, join(configFolder, 'rules'), origin);
      noteMisnamedFiles(walk, configFolder, origin, true);
    }
  }
  visitFile(walk, join(folder, LOCAL_FILE), { ...origin, scope: 'local' });
}

function visitAgentsFiles(walk: Walk, origin: Origin, mode: string, hasClaudeFile: boolean): void {
  for (const path of AGENTS_FILES.map((name) => join(origin.folder, name))) {
    if (mode === 'claude-md')
      noteIfPresent(walk, path, origin, 'switchedOff', 'turned off by the instructionFiles setting');
    else if (hasClaudeFile && mode !== 'claude-md-and-agents-md') noteIfPresent(walk, path, origin, 'shadowed');
    else visitFile(walk, path, origin);
  }
}

/** `mode` is the client's instructionFiles setting, which says when an AGENTS.md loads. */
export function visitProjectFolders(walk: Walk, folders: ProjectFolders, mode: string): void {
  const loadedPaths = new Set<string>();
  let filesSeen = 0;
  const hasClaudeFile = (folder: string): boolean => {
    for (const file of walk.tree.files.slice(filesSeen))
      if ((file.scope !== 'user' || file.importedBy) && file.loads !== 'never') loadedPaths.add(file.path);
    filesSeen = walk.tree.files.length;
    return [...CLAUDE_FILES, LOCAL_FILE].some((name) => loadedPaths.has(join(folder, name)));
  };
  for (const folder of folders.launchFolders) visitFolder(walk, folders, { scope: 'project', folder });
  const hasLaunchFile = folders.launchFolders.some(hasClaudeFile);
  // The client reads AGENTS.md apart from the rest, so it loads even a file that a rule has imported as scoped.
  const agentsWalk: Walk = { ...walk, visited: new Set() };
  for (const folder of folders.launchFolders) {
    if (!folders.localOnlyFolders?.includes(folder))
      visitAgentsFiles(agentsWalk, { scope: 'project', folder }, mode, hasLaunchFile);
  }
  for (const path of agentsWalk.visited) walk.visited.add(path);
  for (const folder of folders.nestedFolders) {
    const origin: Origin = { scope: 'project', folder, isNested: true };
    visitFolder(walk, folders, origin);
    visitAgentsFiles(walk, origin, mode, hasLaunchFile || hasClaudeFile(folder));
  }
}
