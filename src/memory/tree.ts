import { parentFolder } from '../system/paths.js';
import type { Size } from '../tokens/size.js';
import type { Obstacle } from './obstacles.js';
import type { Kind } from './source-kinds.js';

export type Scope = 'managed' | 'user' | 'project' | 'local' | 'auto';
export type Timing = 'launch' | 'lazy' | 'never';

export interface FileLine {
  path: string;
  line: number;
}

/** A lazy file loads once Claude uses a file under `folder` that matches one of `globs`, or any file if there are none. */
export interface Trigger {
  folder: string;
  globs?: string[];
}

export interface MemoryFile {
  path: string;
  kind: Kind;
  scope: Scope;
  loads: Timing;
  /** What triggers a lazy file, or why a file never loads. */
  why?: string;
  /** Set for a nested file or a path-scoped rule. */
  trigger?: Trigger;
  /** Set for a file that never loads. */
  obstacle?: Obstacle;
  /** As saved. */
  raw: string;
  /** As it would be sent. */
  text: string;
  size: Size;
  importedBy?: FileLine;
  cutLines?: number;
  /** Why a rule that seems meant to be path-scoped loads at launch. */
  scopeMistake?: string;
}

export interface DeadImport extends FileLine {
  spelling: string;
  target: string;
}

/** What Claude Code would load if it were started in `project`. */
export interface MemoryTree {
  project: string;
  files: MemoryFile[];
  deadImports: DeadImport[];
  /** Whatever could not be read or is past a limit, each with its fix. A command that uses the tree shows them. */
  warnings: string[];
  /** Absent when auto memory is off. */
  autoMemoryFolder?: string;
}

export const launchFiles = (tree: MemoryTree): MemoryFile[] => tree.files.filter((file) => file.loads === 'launch');

/** The folder that a memory file speaks for: its own, or the one that holds its `.claude`. */
export const findOwnerFolder = (path: string): string =>
  /^(.*)[\\/]\.claude[\\/](?:rules[\\/]|[\w.]+\.md$)/is.exec(path)?.[1] ?? parentFolder(path);

/** The notes of auto memory that Claude can read. */
export const listNotes = (tree: MemoryTree): MemoryFile[] =>
  tree.files.filter(({ kind, loads }) => kind === 'topic' && loads !== 'never');
