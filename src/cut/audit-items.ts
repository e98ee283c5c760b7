// The moves of the last audit, so that `split 2` can carry out item 2.

import * as z from 'zod/mini';
import { type LineRange, textIn } from '../markdown/blocks.js';
import { spellSelectors } from '../markdown/sections.js';
import { MemtollError } from '../system/errors.js';
import { resolveLinks } from '../system/files.js';
import { hashText } from '../system/hash.js';
import type { Locations } from '../system/locations.js';
import { findParts } from './build-cut.js';
import { type EditableProject, resolveSpelling } from './editable-project.js';
import { isTextMove, moveSchema, type PlanMove } from './plan/schema.js';
import { readPreview, savePreview } from './previews.js';

/** Text is found again by its hash, since moving one item shifts the lines and namesakes of the next. */
const textSchema = z.object({ lineCount: z.number(), hash: z.string() });
const savedSchema = z.object({
  folder: z.string(),
  items: z.array(z.nullable(z.object({ move: moveSchema, texts: z.array(textSchema) }))),
});
type NumberedMove = NonNullable<z.infer<typeof savedSchema>['items'][number]>;

const makeKey = (cwd: string): string => `audit ${resolveLinks(cwd)}`;

/** One for each numbered item. `null` stands for an item that split cannot mend. */
export function noteAuditMoves(project: EditableProject, cwd: string, moves: readonly (PlanMove | null)[]): void {
  const describe = (move: PlanMove): NumberedMove => {
    if (!isTextMove(move)) return { move, texts: [] };
    const { lines } = project.open(resolveSpelling(project, move.file)).outline;
    const texts = findParts(project, move).map((part) => ({
      lineCount: part.end - part.start,
      hash: hashText(textIn(lines, part)),
    }));
    return { move, texts };
  };
  savePreview(project.where, makeKey(cwd), {
    folder: project.folder,
    items: moves.map((move) => move && describe(move)),
  });
}

export function readAuditItems(
  where: Locations,
  cwd: string,
  numbers: readonly number[],
): { folder: string; items: NumberedMove[] } {
  const saved = savedSchema.safeParse(readPreview(where, makeKey(cwd))).data;
  if (!saved) throw new MemtollError('Item numbers come from "memtoll audit". Run it in this folder first.');
  const items = [...new Set(numbers)].map((number) => {
    const item = saved.items[number - 1];
    if (item === undefined)
      throw new MemtollError(`The last audit here has no item ${number}. Run "memtoll audit" to see them.`);
    if (item === null)
      throw new MemtollError(
        `NumberedMove ${number} is not text to move. Use the command that the audit gives for it.`,
      );
    return item;
  });
  return { folder: saved.folder, items };
}

/** The item's move, for its text where that stands now. */
export function findAgain(project: EditableProject, { move, texts }: NumberedMove): PlanMove {
  const path = resolveSpelling(project, move.file);
  if (!isTextMove(move) || !project.sources.has(path)) return move;
  const { lines, blocks, sections } = project.open(path).outline;
  const ranges = texts.map(({ lineCount, hash }) => {
    const range = blocks
      .map(({ start }) => ({ start, end: start + lineCount }))
      .find((each) => hashText(textIn(lines, each)) === hash);
    if (!range) throw new MemtollError(`That text in ${path} changed since the audit. Run "memtoll audit" again.`);
    return range;
  });
  const [{ start, end }] = ranges as [LineRange];
  if (move.lines) return { ...move, lines: [start + 1, end] };
  const found = [...spellSelectors(sections)].filter(([section]) =>
    ranges.some((range) => range.start === section.start),
  );
  return { ...move, sections: found.sort(([a], [b]) => a.start - b.start).map(([, selector]) => selector) };
}
