import type { Move } from '../cut/cut.js';
import { describeDestination, describeSubject, findMoveLines } from '../cut/describe-move.js';
import type { EditableProject } from '../cut/editable-project.js';
import type { Project } from '../project/project.js';
import type { Problem } from './finding.js';

function describeReturn(project: Project, move: Move): string {
  const destination = describeDestination(project, move);
  if (move.planned.to === 'pointer')
    return 'A pointer takes the place of the import, and Claude reads the file when needed.';
  if (move.planned.to === 'skill') return `It becomes the ${destination}, which loads for that task.`;
  return move.planned.to === 'rule'
    ? `It becomes a ${destination}.`
    : `It goes to ${destination}, and a pointer stays.`;
}

/** One of `trim`'s moves as an item. */
export function describeMove(move: Move, project: EditableProject): Problem {
  const { planned, path, savedTokens, isEverywhere, replayed } = move;
  const { why = '' } = planned;
  return {
    path,
    lines: findMoveLines(project, move),
    title: `"${describeSubject(move)}"`,
    evidence: `${why.charAt(0).toUpperCase()}${why.slice(1)}. ${describeReturn(project, move)}`,
    savedTokens,
    isEverywhere,
    remedy: { action: 'move', move: planned },
    replayed,
  };
}
