import type { Move } from '../cut/cut.js';
import type { EditableProject } from '../cut/editable-project.js';
import type { ParsedFile } from '../project/repository/mentions.js';
import type { Secret } from '../system/secrets.js';
import type { Group, Problem } from './finding.js';

/** What every rule may look at. */
export interface AuditContext extends EditableProject {
  /** The files that Claude Code loads by itself, at launch or later. */
  loaded: readonly ParsedFile[];
  secrets: readonly Secret[];
  /** `--rule` chose the rules, so they also give what they cannot prove. */
  wantsUnproven: boolean;
  /** It does its work once, and only if a rule asks. */
  listMoves(): readonly Move[];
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
