import { closeSync, openSync, readSync } from 'node:fs';
import { cannotMatter, parseRow } from './parse-row.js';
import type { Row } from './row.js';

const MAX_LINE_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

export interface RowReader {
  onRow(row: Row, offset: number): void;
  /** Asked of every line before it is parsed. */
  wants?(line: Buffer): boolean;
  /** Asked between chunks, once some progress has been made. */
  shouldStop?(): boolean;
}

export interface ReadOutcome {
  /** The end of the last whole line that was read. */
  offset: number;
  skippedLines: number;
  wasStopped: boolean;
}

/** Where the line that continues at `from` ends, found without holding it in memory. */
function findLineEnd(file: number, chunk: Buffer, from: number, to: number): number {
  for (let at = from; at < to; at += chunk.length) {
    const count = readSync(file, chunk, 0, Math.min(chunk.length, to - at), at);
    const end = chunk.subarray(0, count).indexOf(NEWLINE);
    if (end >= 0) return at + end;
  }
  return to;
}

/** The offset of the row after the one at `offset`. */
export function findNextRow(path: string, offset: number, sizeBytes: number): number {
  const file = openSync(path, 'r');
  try {
    return Math.min(sizeBytes, findLineEnd(file, Buffer.allocUnsafe(CHUNK_BYTES), offset, sizeBytes) + 1);
  } finally {
    closeSync(file);
  }
}

/** A line that ends in a carriage return, or is a list, will not become a row by being finished. */
const mayBeUnfinished = (text: string): boolean => !text.endsWith('\r') && !text.startsWith('[');

/** Streams the rows between two byte offsets. A half-written last line is left for the next read. */
export function readRows(path: string, from: number, to: number, reader: RowReader): ReadOutcome {
  const outcome: ReadOutcome = { offset: from, skippedLines: 0, wasStopped: false };
  /** Takes the line at the current offset, unless it is still being written. An oversized line has no bytes. */
  const takeLine = (bytes: Buffer | undefined, start: number, length: number): boolean => {
    const isEnded = outcome.offset + length < to;
    if (!bytes) outcome.skippedLines++;
    else if (
      reader.wants?.(bytes.subarray(start, start + length)) !== false &&
      (!isEnded || !cannotMatter(bytes, start, start + length))
    ) {
      const text = bytes.toString('utf8', start, start + length);
      const row = parseRow(text);
      if (row) reader.onRow(row, outcome.offset);
      else if (!isEnded && mayBeUnfinished(text)) return false;
      else if (text.trim() !== '') outcome.skippedLines++;
    }
    outcome.offset += isEnded ? length + 1 : length;
    return true;
  };

  const file = openSync(path, 'r');
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Math.max(0, to - from)));
  try {
    while (outcome.offset < to) {
      outcome.wasStopped = outcome.offset > from && reader.shouldStop?.() === true;
      if (outcome.wasStopped) break;
      const count = readSync(file, chunk, 0, Math.min(chunk.length, to - outcome.offset), outcome.offset);
      if (count === 0) break;
      const bytes = chunk.subarray(0, count);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        takeLine(bytes, start, end - start);
        start = end + 1;
      }
      if (start > 0) continue;

      // The line is longer than a chunk, or is the last one and has no end.
      const length = findLineEnd(file, chunk, outcome.offset + count, to) - outcome.offset;
      const line = length > MAX_LINE_BYTES ? undefined : Buffer.allocUnsafe(length);
      if (line && readSync(file, line, 0, length, outcome.offset) < length) break;
      if (!takeLine(line, 0, length)) break;
    }
    return outcome;
  } finally {
    closeSync(file);
  }
}

/** The first row that passes a test, from the head of a file. */
export function findRow(path: string, sizeBytes: number, isWanted: (row: Row) => boolean): Row | undefined {
  let found: Row | undefined;
  readRows(path, 0, sizeBytes, {
    onRow: (row) => {
      if (isWanted(row)) found = row;
    },
    wants: () => found === undefined,
    shouldStop: () => found !== undefined,
  });
  return found;
}
