// A move as the user reads it, in trim's table and among the audit's items.
import { type AuditStep, takeFingerprint } from '../audit-items.js';
import type { BuiltMove } from '../plan/build-cut.js';
import type { Exclusion } from '../plan/exclude.js';
import { type Project, resolveSpelling, spellPath } from '../plan/project.js';
import type { PlanMove } from '../plan/schema.js';
import type { Replayed } from './replay-move.js';

export interface ShownMove {
  path: string;
  /** First and last, counted from 1. `null` for a whole file or folder. */
  lines: [number, number] | null;
  title: string;
  to: PlanMove['to'];
  destination: string;
  why: string;
  /** At launch, net of the pointer and of a skill's description. */
  savedTokens: number;
  pointer?: string;
  excludes?: Exclusion;
}

export interface ProposedMove extends ShownMove {
  /** Set when history judged it. */
  replayed?: Replayed;
  /** What `split N` needs. */
  step: AuditStep;
}

function describeDestination(project: Project, { move, destination = '' }: BuiltMove): string {
  if (move.to === 'skill') return `skill ${move.name}`;
  if (move.to === 'rule') return `rule for ${move.paths.join(', ')}`;
  if (move.to === 'doc') return spellPath(project, destination);
  return { delete: 'deleted', pointer: 'a pointer to it', exclude: 'claudeMdExcludes' }[move.to];
}

export function showMove(project: Project, built: BuiltMove): ShownMove {
  const { move, path, parts, savedTokens, pointer, exclusion } = built;
  const shown = {
    path,
    to: move.to,
    destination: describeDestination(project, built),
    why: move.why ?? '',
    savedTokens,
    pointer,
  };
  if (move.to === 'exclude') return { ...shown, lines: null, title: move.file, excludes: exclusion };
  if (move.to === 'pointer') {
    const place = project.files.get(resolveSpelling(project, move.import))?.importedBy;
    return { ...shown, lines: place?.path === path ? [place.line, place.line] : null, title: `@${move.import}` };
  }
  const lines: [number, number] = [
    Math.min(...parts.map(({ start }) => start)) + 1,
    Math.max(...parts.map(({ end }) => end)),
  ];
  return { ...shown, lines, title: parts.map(({ title }) => title).join(', ') };
}

export const makeStep = (project: Project, { move, path, parts }: BuiltMove): AuditStep => ({
  path,
  texts: parts.map((part) => takeFingerprint(project.open(path).outline.lines, part)),
  planned: { project: project.tree.project, move },
});
