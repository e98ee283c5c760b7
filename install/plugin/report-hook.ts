// Answers /memtoll:report. Blocking the command shows the text to the user, and keeps it out of every prompt.
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';
import { asString } from '../../src/system/json.js';
import { readStdin } from '../../src/system/stdin.js';

/** The client indents the text, and its width is not known here. */
const COLUMNS = '74';
const TIMEOUT_MS = 25_000;

const { fields } = readStdin();
const cwd = process.env.CLAUDE_PROJECT_DIR || asString(fields.cwd);

function runMemtoll(...args: string[]): { stdout: string; stderr: string; failed: boolean } {
  const program = fileURLToPath(new URL('memtoll.js', import.meta.url));
  const env = { COLUMNS, NO_COLOR: '1' };
  return execaSync(process.execPath, [program, ...args], { cwd, env, timeout: TIMEOUT_MS, reject: false });
}

function writeReport(): string {
  if (/^\s*today\s*$/i.test(asString(fields.command_args) ?? '')) {
    const { stdout, stderr } = runMemtoll('summary');
    return stdout || stderr || 'memtoll could not read today\'s sessions. Run "memtoll" in a terminal to see why.';
  }
  const session = runMemtoll('session', asString(fields.session_id) ?? '');
  if (!session.failed) return session.stdout;
  const scan = runMemtoll('scan');
  return scan.failed
    ? scan.stderr || 'memtoll could not read this session. Run "memtoll session" in a terminal to see why.'
    : `This session has no figures yet. This is what will load:\n\n${scan.stdout}`;
}

// The hook's command prints the rest of the JSON around this, with a reason that stands when there is no Node.
process.stdout.write(`,"reason":${JSON.stringify(writeReport())}`, () => process.exit(0));
