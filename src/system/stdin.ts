import { fstatSync, readFileSync, writeSync } from 'node:fs';
import type * as Tty from 'node:tty';
import { asFields, type Fields, parseJson } from './json.js';

const FROM_TERMINAL = 'Claude Code runs this script and gives it JSON on stdin. To see your figures, run "memtoll".\n';

/**
 * `node:tty` takes longer to load than a whole hook takes to run, so it is asked only about a device.
 * On Windows it is always asked, since `fstat` can fail on a stream there.
 */
const isTerminal = (): boolean =>
  (process.platform === 'win32' || fstatSync(0).isCharacterDevice()) && (require('node:tty') as typeof Tty).isatty(0);

/** Reads one JSON object. Claude Code always closes the pipe, and a terminal is not waited for. */
export function readStdin(): { text: string; fields: Fields } {
  try {
    const isTyped = isTerminal();
    if (isTyped) writeSync(2, FROM_TERMINAL);
    const text = isTyped ? '' : readFileSync(0, 'utf8');
    return { text, fields: asFields(parseJson(text)) };
  } catch {
    return { text: '', fields: {} };
  }
}
