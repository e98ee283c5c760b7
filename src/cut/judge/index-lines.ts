// Shortens the long lines of an auto-memory index. Each keeps its link and first clause, and goes whole to the end of its note.

import { join } from 'node:path';
import { linkedPathsIn } from '../../markdown/links.js';
import { statesRule } from '../../markdown/rule-words.js';
import type { OpenFile } from '../edit/source.js';
import { type EditableProject, spellPath } from '../editable-project.js';
import type { PlanMove } from '../plan/schema.js';

const LONG_CHARACTERS = 200;
const MIN_CLAUSE_CHARACTERS = 25;
const ENTRY = /^(\s*[-*+] +\**\[[^\]]+\]\(([^)#]+\.md)\)\**)(.*)/;
const CLAUSE_END = /[.;,!?](?= )|[。；，、]| [—–(]| - /g;

function findFirstClause(rest: string): string | undefined {
  const isWhole = (text: string): boolean =>
    [/`/g, /\*\*/g, /[()]/g, /[[\]]/g, /"/g].every((mark) => (text.match(mark)?.length ?? 0) % 2 === 0);
  return [...rest.matchAll(CLAUSE_END)]
    .map(({ index }) => rest.slice(0, index))
    .find((clause) => Buffer.byteLength(clause) >= MIN_CLAUSE_CHARACTERS && isWhole(clause));
}

export function proposeShorterLines(project: EditableProject, { source, outline }: OpenFile): PlanMove[] {
  return outline.blocks.flatMap(({ type, start, end }): PlanMove[] => {
    const line = type === 'list_item' && end === start + 1 ? (outline.lines[start] ?? '').trimEnd() : '';
    const [, link, , rest = ''] = (Buffer.byteLength(line) > LONG_CHARACTERS && ENTRY.exec(line)) || [];
    const clause = findFirstClause(rest);
    const [note, ...others] = linkedPathsIn(line).map((each) => join(source.owner, each));
    if (!link || !clause || !note || others.length > 0 || project.filesByPath.get(note)?.kind !== 'topic') return [];
    if (statesRule(rest.slice(clause.length)) || clause.length * 2 > rest.length) return [];
    return [
      {
        to: 'doc',
        file: spellPath(project, source.path),
        lines: [start + 1, start + 1],
        path: spellPath(project, note),
        pointer: link + clause,
        keep: 'nothing',
        why: 'a long index line',
      },
    ];
  });
}
