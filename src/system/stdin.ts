import { fstatSync, readFileSync, writeSync } from 'node:fs';
import type * as Tty from 'node:tty';
import { asFields, type Fields, parseJson } from './json.js';

const FROM_TERMINAL = 'Claude Code runs this script and gives it JSON on stdin.\nTo see your figures, run "memtoll".\n';

/** `node:tty` takes longer to load than a whole hook takes to run, so the cheaper signs come first. */
function isTerminal(): boolean {
  // Claude Code sets both for a hook or a status line. A user's shell may have either one.
  if (process.env.CLAUDE_PROJECT_DIR && process.env.CLAUDE_CODE_ENTRYPOINT) return false;
  // On Windows, `fstat` can fail on a stream.
  const mayBeDevice = process.platform === 'win32' || fstatSync(0).isCharacterDevice();
  return mayBeDevice && (require('node:tty') as typeof Tty).isatty(0);
}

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
