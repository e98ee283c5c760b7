import type { ProposedMove } from '../cut/judge/proposed-move.js';
import { spellSelector } from '../markdown/sections.js';
import type { Problem } from './finding.js';
import type { AuditContext } from './rule.js';

function describeReturn({ to, destination }: ProposedMove): string {
  if (to === 'pointer') return 'A pointer takes the place of the import, and Claude reads the file when needed.';
  if (to === 'skill') return `It becomes the ${destination}, which loads for that task.`;
  return to === 'rule' ? `It becomes a ${destination}.` : `It goes to ${destination}, and a pointer stays.`;
}

/** What `split --section` takes for a move of one whole section to a document. */
function selectSection({ to, path, title, lines }: ProposedMove, { project }: AuditContext): string | undefined {
  const { sections } = project.open(path).outline;
  const section = sections.find(({ start }) => start + 1 === lines?.[0]);
  return to === 'doc' && section?.title === title ? spellSelector(section, sections) : undefined;
}

/** One of `trim`'s moves as an item. With history, its saving is net of fetching the text where it was used. */
export function describeMove(move: ProposedMove, context: AuditContext): Problem {
  const { path, lines, title, why, savedTokens, replayed } = move;
  return {
    path,
    lines,
    title: `"${title}"`,
    evidence: `${why.charAt(0).toUpperCase()}${why.slice(1)}. ${describeReturn(move)}`,
    savedTokens: replayed ? Math.round(replayed.carriedTokens / replayed.requests) : savedTokens,
    isEverywhere: context.project.files.get(path)?.scope === 'user',
    remedy: { action: 'move', move, section: replayed && selectSection(move, context) },
    replayed,
  };
}
