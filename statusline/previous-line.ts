// Runs the status line that was there before ours. It is a bundle of its own, which only those who had one load.
import { type ChildProcess, spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import type { Writable } from 'node:stream';
import { USER_LINE_FLAG } from '../install/commands.js';
import { findStatusLine, findTheirLine, showsOurLine } from '../install/find-entries.js';
import { settingsPath } from '../src/claude/settings.js';
import { readFields } from '../src/system/files.js';
import type { Locations } from '../src/system/locations.js';

const MAX_OUTPUT_BYTES = 64 * 1024;
/** A command that leaves a job in the background has finished all the same. */
const AFTER_EXIT_MS = 30;

/**
 * The command gets a process group of its own, and a watcher in it that kills the group if our end of a
 * pipe closes without a word. So a hung command dies with us, even when the client kills us outright.
 */
const WATCHED = '{ read -r _ <&3 || kill -KILL 0; } >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-';

/** The command of the status line that runs above ours, from this script's arguments. */
function findPreviousLine([flag, value]: readonly string[], where: Locations): string | undefined {
  if (flag === USER_LINE_FLAG)
    return findTheirLine(findStatusLine(readFields(settingsPath('user', where, where.home))));
  return flag?.endsWith('-base64') ? Buffer.from(value ?? '', 'base64url').toString() : value;
}

function start(command: string): ChildProcess {
  if (process.platform === 'win32') {
    const shell = process.env.CLAUDE_CODE_GIT_BASH_PATH ?? (process.env.MSYSTEM ? 'bash' : 'powershell');
    return spawn(shell, ['-c', command], { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  }
  // The installed command put our Node first on the PATH.
  const env = { ...process.env, PATH: process.env.PATH?.split(delimiter).slice(1).join(delimiter) };
  return spawn('/bin/sh', ['-c', WATCHED, 'sh', command], {
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
}

/** Gives what the command printed in time. */
function runPreviousLine(command: string, stdin: string, timeoutMs: number): Promise<string> {
  return new Promise((resolve) => {
    const child = start(command);
    const watcher = child.stdio[3] as Writable | undefined;
    let output = Buffer.alloc(0);
    const finish = (): void => resolve(output.toString());
    for (const stream of [child.stdin, watcher]) stream?.on('error', () => undefined);
    child.stdin?.end(stdin);
    child.stdout?.on('data', (chunk: Buffer) => {
      if (output.length < MAX_OUTPUT_BYTES) output = Buffer.concat([output, chunk]);
    });
    child.on('error', finish).on('close', finish);
    child.on('exit', () => {
      watcher?.end('\n');
      setTimeout(() => setImmediate(finish), AFTER_EXIT_MS);
    });
    setTimeout(() => {
      if (!watcher) child.kill('SIGKILL');
      finish();
    }, timeoutMs);
  });
}

export interface Update {
  /** The arguments of the installed command. */
  args: readonly string[];
  where: Locations;
  stdin: string;
  timeoutMs: number;
}

/** All that is to be printed: the previous status line's output, and ours below it. */
export async function addPreviousLine(line: string, { args, where, stdin, timeoutMs }: Update): Promise<string> {
  const command = findPreviousLine(args, where);
  const output = command ? await runPreviousLine(command, stdin, timeoutMs) : '';
  if (output.trim() === '') return line;
  // The client carries a colour that is left open into the next row.
  const above = output.replace(/[\r\n]+$/, '') + (output.includes('\x1b[') ? '\x1b[0m' : '');
  // A command of the user's that runs this script has printed the line already.
  return showsOurLine(command) ? above : `${above}\n${line}`;
}
