// Turns one file's text into the text that stays and the texts that move.
import { type Block, clipBlocks, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn, type Outline } from '../../markdown/outline.js';
import { shortenTitle } from '../pointer.js';
import type { Part, Passage } from '../select.js';
import { createRelinker, type LinkSpeller } from './relink.js';

export interface Rewritten {
  source: string;
  /** For each passage, what took its place and what it became in its destination. */
  passages: Map<Passage, { replacement: string; moved: string }>;
}

const BULLET = /^\s*(?:[-*+]|\d+[.)]) +/;

const LOOKED_BACK_CHARACTERS = 1000;

const readLabel = (definition: string): string => /\[[^\]]*\]/.exec(definition)?.[0].toLowerCase() ?? definition;

/** Joins chosen lines. A blank line parts two blocks, unless they are items of one list. */
export function assemble(
  chosen: readonly number[],
  blocks: readonly Block[],
  spell: (at: number) => string,
  lineEnd: string,
): string {
  const isChosen = new Set(chosen);
  let text = '';
  let previous: Block | undefined;
  for (const block of blocks) {
    const own = lineNumbersIn([block]).filter((at) => isChosen.has(at));
    if (own.length === 0) continue;
    const isSameList = block.listStart !== undefined && block.listStart === previous?.listStart;
    text += (previous && !isSameList ? lineEnd : '') + own.map(spell).join('');
    previous = block;
  }
  return text;
}

/** `passages` are in file order and do not overlap. */
export function rewrite(outline: Outline, passages: readonly Passage[], links: LinkSpeller): Rewritten {
  const mark = outline.lines[0]?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lines = outline.lines.map((line, at) => line.slice(at === 0 ? mark.length : 0));
  const lineEnd = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const endLine = (text: string): string => (text.endsWith('\n') ? text : text + lineEnd);
  const relinker = createRelinker({ ...outline, lines }, passages, links);
  const spellStaying = (at: number): string => endLine(relinker.forSource(at));

  // A link definition goes wherever its label is used.
  const definitions = outline.blocks.filter((block) => block.type === 'def');
  const findDefinitions = (numbers: readonly number[]): number[] => {
    const text = definitions.length > 0 ? numbers.map((at) => lines[at]?.toLowerCase()).join('') : '';
    return lineNumbersIn(definitions.filter((block) => text.includes(readLabel(textIn(lines, block)))));
  };
  const leaving = new Set(lineNumbersIn(passages));
  const staying = [...lines.keys()].filter((at) => !leaving.has(at));
  const neededDefinitions = findDefinitions([...staying, ...passages.flatMap(({ kept }) => kept)]);

  const spellReplacement = (passage: Passage): string => {
    if (passage.text !== undefined) return passage.text.replace(/\r?\n/g, lineEnd) + lineEnd;
    const [first, ...others] = passage.parts as [Part, ...Part[]];
    const ownHeading = lineNumbersIn([{ start: first.start, end: first.bodyStart }]);
    const isShared = others.length > 0 && first.depth !== undefined;
    const heading = isShared
      ? `${'#'.repeat(first.depth ?? 0)} ${passage.parts.map(({ title }) => shortenTitle(title)).join(' · ')}${lineEnd}`
      : ownHeading.map(spellStaying).join('');
    const hasHeading = passage.pointer !== undefined && !isShared;
    const kept = [...passage.kept, ...neededDefinitions].filter((at) => !(hasHeading && ownHeading.includes(at)));
    const copies = assemble(kept, clipBlocks(outline.blocks, passage), spellStaying, lineEnd);
    // Among the items of a list, the pointer is one too.
    const bullet = BULLET.exec(lines[passage.start] ?? '')?.[0];
    if (bullet && passage.pointer) return bullet + passage.pointer.replace(BULLET, '') + lineEnd + copies;
    return (passage.pointer ? [heading, passage.pointer + lineEnd, copies] : [copies]).filter(Boolean).join(lineEnd);
  };

  const spellMoved = (passage: Passage): string => {
    const { destination = '', start, end } = passage;
    const own = lineNumbersIn([passage]);
    const borrowed = findDefinitions(own).filter((at) => at < start || at >= end);
    return [own, borrowed]
      .map((numbers) => numbers.map((at) => endLine(relinker.forDestination(at, destination))).join(''))
      .filter(Boolean)
      .join(lineEnd);
  };

  const rewritten: Rewritten = { source: mark, passages: new Map() };
  const spellUntouched = (start: number, end: number): string =>
    lineNumbersIn([{ start, end }]).map(relinker.forSource).join('');
  let position = 0;
  for (const passage of passages) {
    const replacement = spellReplacement(passage);
    rewritten.source += spellUntouched(position, passage.start);
    // What stands above may itself have been cut just now.
    const before = /[^\n]*\n$/.exec(rewritten.source.slice(-LOOKED_BACK_CHARACTERS))?.[0] ?? '';
    const after = lines[passage.end] ?? '';
    const [first] = clipBlocks(outline.blocks, passage);
    // Lines that leave a list, a table, a paragraph or code leave no gap there.
    const isAmongLines = first?.type === 'list_item' || !outline.blocks.includes(first as Block);
    const joinsList = (line: string): boolean =>
      replacement === '' ? isAmongLines : passage.text !== undefined || (BULLET.test(replacement) && BULLET.test(line));
    const needsGapBefore =
      replacement !== '' && before.trim() !== '' && !joinsList(before) && passage.parts[0]?.depth === undefined;
    const needsGapAfter = after.trim() !== '' && !joinsList(after) && (replacement !== '' || before.trim() !== '');
    rewritten.source += (needsGapBefore ? lineEnd : '') + replacement + (needsGapAfter ? lineEnd : '');
    // Deleted text takes the blank line after it along.
    position =
      replacement === '' && before.trim() === '' && !(isAmongLines && first?.type === 'code') && /^\s+$/.test(after)
        ? passage.end + 1
        : passage.end;
    // A dividing line after deleted text goes too, if another stands above the text.
    const isDoubled =
      replacement === '' && /(?:^|\n\r?\n)-{3,}\s*$/.test(rewritten.source.slice(-LOOKED_BACK_CHARACTERS));
    if (isDoubled && /^-{3,}\s*$/.test(lines[position] ?? '') && !leaving.has(position))
      position += lines[position + 1]?.trim() === '' ? 2 : 1;
    rewritten.passages.set(passage, { replacement, moved: passage.destination ? spellMoved(passage) : '' });
  }
  const rest = spellUntouched(position, lines.length);
  return {
    ...rewritten,
    source:
      rest === '' && passages.length > 0 ? rewritten.source.replace(/(?<=\n)\r?\n$/, '') : rewritten.source + rest,
  };
}
