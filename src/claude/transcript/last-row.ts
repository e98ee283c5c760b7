import { closeSync, openSync, readSync } from 'node:fs';
import type { TranscriptFile } from './session-files.js';

/** The second is tried when one long row fills the first. */
const TAIL_BYTES = [16 * 1024, 1024 * 1024];

/** The latest time among a transcript's last rows, without parsing them. `undefined` when they hold no message. */
export function readLastRowTime({ path, sizeBytes }: TranscriptFile): number | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (const most of TAIL_BYTES) {
      const tail = Buffer.allocUnsafe(Math.min(most, sizeBytes));
      const text = tail.toString('latin1', 0, readSync(file, tail, 0, tail.length, sizeBytes - tail.length));
      const times = [...text.matchAll(/"timestamp": ?"([^"]+)"/g)].map(([, time = '']) => Date.parse(time) || 0);
      // Only a whole reply shows that the tail reaches back to the last request.
      if (times.length > 0 && (tail.length === sizeBytes || /\n[^\n]*"usage":/.test(text.slice(text.indexOf('\n')))))
        return Math.max(...times);
    }
  } catch {
    // The file is then read in full, which reports the error.
  } finally {
    if (file !== undefined) closeSync(file);
  }
  return undefined;
}
