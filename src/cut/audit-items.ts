// The moves of the last audit, so that `split 2` can carry out item 2.
import { type LineRange, splitLines, textIn } from '../markdown/blocks.js';
import type { Outline } from '../markdown/outline.js';
import { type CacheEntry, openCache } from '../system/cache.js';
import { MemtollError } from '../system/errors.js';
import { readText } from '../system/files.js';
import { hashText } from '../system/hash.js';
import type { Locations } from '../system/locations.js';
import { normalizeText } from './edit/source.js';
import type { ProposedMove } from './judge/proposed-move.js';
import type { PlanMove } from './plan/schema.js';

/** Text is found again by its hash, since moving one item shifts the lines of the next. */
export interface Fingerprint {
  lineCount: number;
  hash: string;
}

export interface AuditStep {
  path: string;
  texts: Fingerprint[];
  /** Absent for plain lines, which go to a document. */
  planned?: { project: string; move: PlanMove };
}

type Item = ProposedMove | { path: string; lines: [number, number] } | null;

const openItems = (where: Locations, folder: string): CacheEntry<(AuditStep[] | null)[]> =>
  openCache(where, `audit items ${folder}`);

export const takeFingerprint = (lines: readonly string[], range: LineRange): Fingerprint => ({
  lineCount: range.end - range.start,
  hash: hashText(textIn(lines, range)),
});

function listSteps(item: NonNullable<Item>): AuditStep[] {
  if ('step' in item) return [item.step];
  const range = { start: item.lines[0] - 1, end: item.lines[1] };
  return [{ path: item.path, texts: [takeFingerprint(splitLines(normalizeText(readText(item.path) ?? '')), range)] }];
}

/** One for each numbered item. `null` stands for an item that split cannot mend. */
export function noteAuditMoves(where: Locations, folder: string, items: readonly Item[]): void {
  openItems(where, folder).write(items.map((item) => item && listSteps(item)));
}

export function readAuditSteps(where: Locations, folder: string, number: number): AuditStep[] {
  const items = openItems(where, folder).read();
  if (!items) throw new MemtollError('Item numbers come from "memtoll audit". Run it in this folder first.');
  const item = items[number - 1];
  if (item === undefined)
    throw new MemtollError(`The last audit here has no item ${number}. Run "memtoll audit" to see them.`);
  if (item === null)
    throw new MemtollError(`Item ${number} is not text to move. Use the command that the audit gives for it.`);
  return item;
}

export function findAgain({ lines, blocks }: Outline, { lineCount, hash }: Fingerprint, path: string): LineRange {
  const range = blocks
    .map(({ start }) => ({ start, end: start + lineCount }))
    .find((each) => hashText(textIn(lines, each)) === hash);
  if (!range) throw new MemtollError(`That text in ${path} changed since the audit. Run "memtoll audit" again.`);
  return range;
}
