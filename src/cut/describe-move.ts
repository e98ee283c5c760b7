// A move in words, for trim's table and the audit's items.

import type { Project } from '../project/project.js';
import type { Move } from './cut.js';
import { type EditableProject, resolveSpelling, spellPath } from './editable-project.js';

export function describeDestination(project: Project, { planned, destination = '', isAppended }: Move): string {
  if (planned.to === 'skill') return `skill ${planned.name}`;
  if (planned.to === 'rule') return `rule for ${planned.paths.join(', ')}`;
  if (planned.to === 'doc') return `${isAppended ? 'end of ' : ''}${spellPath(project, destination)}`;
  return {
    hide: 'hidden',
    rewrite: 'rewritten',
    delete: 'deleted',
    pointer: 'a pointer to it',
    exclude: 'claudeMdExcludes',
  }[planned.to];
}

export function describeSubject({ planned, parts }: Move): string {
  if (planned.to === 'exclude') return planned.file;
  if (planned.to === 'hide') return planned.name.replace(/^mcp:/, 'server:').replace(':', ' ');
  return planned.to === 'pointer' ? `@${planned.import}` : parts.map(({ title }) => title).join(', ');
}

/** The first and last, counted from 1. `null` for a whole file or folder. */
export function findMoveLines(project: EditableProject, { planned, path, parts }: Move): [number, number] | null {
  if (parts.length > 0)
    return [Math.min(...parts.map(({ start }) => start)) + 1, Math.max(...parts.map(({ end }) => end))];
  const mention =
    planned.to === 'pointer'
      ? project.filesByPath.get(resolveSpelling(project, planned.import))?.importedBy
      : undefined;
  return mention?.path === path ? [mention.line, mention.line] : null;
}
