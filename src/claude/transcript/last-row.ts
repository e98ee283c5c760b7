import { closeSync, openSync, readSync } from 'node:fs';
import type { TranscriptFile } from './session-files.js';

/** The next is tried when long rows fill one. */
const TAIL_BYTES = [8, 32, 128, 1024].map((kilobytes) => kilobytes * 1024);

/** The latest time among a transcript's last rows, without parsing them. `undefined` when they hold no message. */
export function readLastRowTime({ path, sizeBytes }: TranscriptFile): number | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (const most of TAIL_BYTES) {
      const tail = Buffer.allocUnsafe(Math.min(most, sizeBytes));
      const text = tail.toString('latin1', 0, readSync(file, tail, 0, tail.length, sizeBytes - tail.length));
      // Only a whole reply shows that the tail reaches back to the last request.
      const firstRowAt = text.indexOf('\n');
      if (tail.length < sizeBytes && (firstRowAt < 0 || !text.includes('"usage":', firstRowAt))) continue;
      const times = [...text.matchAll(/"timestamp": ?"([^"]+)"/g)].map(([, time = '']) => Date.parse(time) || 0);
      if (times.length > 0) return Math.max(...times);
    }
  } catch {
    // The file is then read in full, which reports the error.
  } finally {
    if (file !== undefined) closeSync(file);
  }
  return undefined;
}
