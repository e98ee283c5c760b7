import type { Move } from '../cut/cut.js';
import type { EditableProject } from '../cut/editable-project.js';
import type { Outline } from '../markdown/outline.js';
import type { MemoryFile } from '../memory/tree.js';
import type { Secret } from '../system/secrets.js';
import type { Group, Problem } from './finding.js';
import type { ProjectFiles } from './stale/project-files.js';

export type AuditedFile = MemoryFile & Outline;

/** What every rule may look at. */
export interface AuditContext extends EditableProject {
  /** The files that Claude Code loads by itself, at launch or later. */
  loaded: readonly AuditedFile[];
  secrets: readonly Secret[];
  /** These two do their work once, and only if a rule asks. */
  listMoves(): readonly Move[];
  readFiles(): ProjectFiles;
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
