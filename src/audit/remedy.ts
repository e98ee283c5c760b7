// What mends a finding, and how to say that to the user.

import type { PlanMove } from '../cut/plan/schema.js';
import { fromFolder, parentFolder, relativeTo } from '../system/paths.js';
import { shellWord } from '../system/plain-text.js';

export type Remedy =
  | { action: 'edit'; path: string; line: number }
  | { action: 'move'; move: PlanMove }
  | { action: 'rename'; path: string; to: string }
  | { action: 'import'; path: string; into: string }
  | { action: 'setting'; path: string; setting: object; command?: string }
  | { action: 'claude'; args: string[] };

/** A shell command, to be run in `cwd`. A move goes by its `number` in the audit that was last run there. */
export function spellCommand(remedy: Remedy, { cwd, home }: { cwd: string; home: string }, number?: number): string {
  const file = (path: string): string => shellWord(fromFolder(path, cwd, home).replace(/^[-+]/, './$&'));
  switch (remedy.action) {
    case 'edit':
      return `\${EDITOR:-vi} +${remedy.line} ${file(remedy.path)}`;
    case 'setting':
      return remedy.command ?? `\${EDITOR:-vi} ${file(remedy.path)}`;
    case 'move':
      return number === undefined ? 'memtoll audit' : `memtoll split ${number}`;
    case 'rename':
      return `mv -i ${file(remedy.path)} ${file(remedy.to)}`;
    case 'import': {
      const spelling = relativeTo(remedy.path, parentFolder(remedy.into)).replaceAll(' ', '\\ ');
      return `printf '\\n%s\\n' ${shellWord(`@${spelling}`)} >> ${file(remedy.into)}`;
    }
    case 'claude':
      return ['claude', ...remedy.args.map(shellWord)].join(' ');
  }
}

/** In one line, for a report that is read away from the terminal. */
export const summarizeRemedy = (remedy: Remedy, from: { cwd: string; home: string }): string =>
  remedy.action === 'setting' && !remedy.command
    ? `Add to ${fromFolder(remedy.path, from.cwd, from.home)}: ${JSON.stringify(remedy.setting)}`
    : spellCommand(remedy, from);
