// What mends a finding, and how to say that to the user.

import type { ProposedMove } from '../cut/judge/proposed-move.js';
import { shellWord } from '../output/labels.js';
import { fromFolder, parentFolder, relativeTo } from '../system/paths.js';
import { plainText } from '../system/plain-text.js';

export type Remedy =
  | { action: 'edit'; path: string; line: number }
  | { action: 'move'; move: ProposedMove; section?: string }
  | { action: 'split'; path: string; lines: [number, number] }
  | { action: 'rename'; path: string; to: string }
  | { action: 'import'; path: string; into: string }
  | { action: 'setting'; path: string; setting: object }
  | { action: 'claude'; args: string[] };

/** A title that a terminal would alter, or that holds a masked secret, would not select its section. */
const canType = (section: string): boolean => section === plainText(section) && !/^(?:-|$)|\[secret\]/.test(section);

/** A shell command, to be run in `cwd`. */
export function spellCommand(remedy: Remedy, { cwd, home }: { cwd: string; home: string }): string {
  const file = (path: string): string => shellWord(fromFolder(path, cwd, home).replace(/^[-+]/, './$&'));
  switch (remedy.action) {
    case 'edit':
      return `\${EDITOR:-vi} +${remedy.line} ${file(remedy.path)}`;
    case 'setting':
      return `\${EDITOR:-vi} ${file(remedy.path)}`;
    case 'move':
      return remedy.section !== undefined && canType(remedy.section)
        ? `memtoll split ${file(remedy.move.path)} --section ${shellWord(remedy.section)}`
        : 'memtoll trim';
    case 'split':
      return `memtoll split ${file(remedy.path)} --lines ${remedy.lines.join('-')}`;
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
  remedy.action === 'setting'
    ? `Add to ${fromFolder(remedy.path, from.cwd, from.home)}: ${JSON.stringify(remedy.setting)}`
    : spellCommand(remedy, from);
