import type { Caller } from '../project/caller.js';

const FIRST_AFTER_MS = 400;
const REDRAW_MS = 100;

/** Reading is synchronous, so no spinner's timer would fire. The line is redrawn between sessions instead. */
export function createProgressLine(): Caller['onProgress'] {
  let nextAt = Date.now() + FIRST_AFTER_MS;
  let isDrawn = false;
  return (done, total) => {
    if (done < total ? Date.now() < nextAt || !process.stderr.isTTY : !isDrawn) return;
    isDrawn = done < total;
    process.stderr.write(`\r${isDrawn ? `Reading sessions: ${done} of ${total}` : ''}\x1b[K`);
    nextAt = Date.now() + REDRAW_MS;
  };
}
