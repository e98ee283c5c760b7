import type { ProposedMove } from '../cut/judge/proposed-move.js';
import type { Project } from '../cut/plan/project.js';
import type { Session } from '../figures/selection.js';
import type { Outline } from '../markdown/outline.js';
import type { MemoryFile, MemoryTree } from '../memory/tree.js';
import type { Locations } from '../system/locations.js';
import type { Secret } from '../system/secrets.js';
import type { Group, Problem } from './finding.js';
import type { ProjectFiles } from './stale/project-files.js';
import type { Unused } from './unused/extensions.js';

export type AuditedFile = MemoryFile & Outline;

/** What every rule may look at. The functions do their work once, and only if a rule asks. */
export interface AuditContext {
  where: Locations;
  tree: MemoryTree;
  /** The same files as `trim` sees them. */
  project: Project;
  /** The files that Claude Code loads by itself, at launch or later. */
  files: readonly AuditedFile[];
  model: string;
  /** This project's, from the last 30 days, oldest first. */
  sessions: readonly Session[];
  /** Those of every project. */
  allSessions: readonly Session[];
  secrets: readonly Secret[];
  listMoves(): readonly ProposedMove[];
  readFiles(): ProjectFiles;
  findUnused(): Unused;
  /** A path as the user would type it in the project. */
  label(path: string): string;
}

export interface AuditRule {
  name: string;
  group: Group;
  /** It runs only when `--rule` names it. */
  isOnRequest?: boolean;
  find(context: AuditContext): Problem[];
}
