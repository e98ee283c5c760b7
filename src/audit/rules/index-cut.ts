import { spellPath } from '../../cut/editable-project.js';
import { INDEX_CHARACTER_LIMIT, INDEX_LINE_LIMIT } from '../../memory/loaded-text.js';
import type { Project } from '../../project/project.js';
import type { ParsedFile } from '../../project/repository/mentions.js';
import { formatCount, plural } from '../../system/format-numbers.js';
import type { Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';

/** A pointer and the blank lines around it must fit above the cut too. */
const ROOM_FOR_POINTER = 4;

/** The loaded text has lost its comments and front matter, so its lines are looked for in the file. */
function findFirstHiddenLine({ lines, text }: ParsedFile): number {
  const saved = lines.map((line) => line.trim());
  return text.split('\n').reduce((next, line) => saved.indexOf(line.trim(), next) + 1 || next, 0);
}

function describe(file: ParsedFile, cutLines: number, project: Project): Problem {
  const firstHidden = findFirstHiddenLine(file);
  const end = file.blocks.at(-1)?.end ?? file.lines.length;
  const start = file.blocks.find((block) => block.end > firstHidden - ROOM_FOR_POINTER)?.start ?? firstHidden;
  return {
    path: file.path,
    lines: [Math.min(firstHidden + 1, end), end],
    title: plural(cutLines, 'index line never loads', 'index lines never load'),
    evidence: `Claude Code sends ${INDEX_LINE_LIMIT} lines or ${formatCount(INDEX_CHARACTER_LIMIT)} characters. ${plural(cutLines, 'line')} must go before trimming saves anything, because hidden lines move up.`,
    savedTokens: 0,
    remedy: { action: 'move', move: { to: 'doc', file: spellPath(project, file.path), lines: [start + 1, end] } },
  };
}

export const indexCut: AuditRule = {
  name: 'index-cut',
  group: 'fix',
  find: (context) => context.loaded.flatMap((file) => (file.cutLines ? [describe(file, file.cutLines, context)] : [])),
};
