import { writeSync } from 'node:fs';
import { loadDeferred } from '../src/kit/bundles.js';
import { locate } from '../src/platform/locations.js';
import { readStdin } from '../src/platform/stdin.js';
import { statusLineFor } from './line.js';
import { runPreviousLine } from './previous-line.js';

function print(text: string): void {
  try {
    writeSync(1, `${text}\n`);
  } catch {
    // The client has cancelled this update.
  }
}

const { text, fields } = readStdin();
const { line, status } = statusLineFor(fields, locate(), loadDeferred);
const [flag, value] = process.argv.slice(2);
if (flag && value) {
  const command = flag.endsWith('-base64') ? Buffer.from(value, 'base64url').toString() : value;
  runPreviousLine(command, text, status.config.previousStatusLineTimeoutMs)
    .catch(() => '')
    .then((theirs) => {
      print(theirs.trim() === '' ? line : `${theirs.replace(/[\r\n]+$/, '')}\n${line}`);
      process.exit(0);
    });
} else print(line);
