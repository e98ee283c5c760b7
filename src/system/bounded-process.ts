import { execa } from 'execa';
import { MemtollError } from './errors.js';
import type { Environment } from './locations.js';

export interface Bounds {
  cwd: string;
  timeoutMs: number;
  signal?: AbortSignal;
  env?: Environment;
  input?: string;
  /** The input ends only once the program has printed this. */
  keepsInputOpenUntil?: string;
  shell?: boolean;
}

export interface Ending {
  stdout: string;
  stderr: string;
  /** Absent when it did not start, or was killed. */
  exitCode?: number;
  errorCode?: string;
  hasTimedOut: boolean;
}

const HAS_PROCESS_GROUPS = process.platform !== 'win32';

function killTree(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-pid, 'SIGKILL');
    else void execa('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false });
  } catch {
    // The process and its children have ended already.
  }
}

/** Runs a program, and leaves nothing that it started running. */
export async function runBounded(
  file: string,
  args: readonly string[],
  { cwd, timeoutMs, signal, env, input = '', keepsInputOpenUntil, shell = false }: Bounds,
): Promise<Ending> {
  signal?.throwIfAborted();
  const child = execa(file, args, {
    cwd,
    shell,
    env: { ...env, PWD: cwd },
    reject: false,
    detached: HAS_PROCESS_GROUPS,
  });
  child.stdin.on('error', () => undefined).write(input);
  if (keepsInputOpenUntil === undefined) child.stdin.end();
  else child.stdout.on('data', (chunk: Buffer) => chunk.includes(keepsInputOpenUntil) && child.stdin.end());
  const stop = (): void => killTree(child.pid);
  const timeout = AbortSignal.timeout(timeoutMs);
  for (const each of [signal, timeout]) each?.addEventListener('abort', stop);
  child.once('exit', stop);
  const { stdout = '', stderr = '', exitCode, code } = await child;
  for (const each of [signal, timeout]) each?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  return { stdout, stderr, exitCode, errorCode: code, hasTimedOut: timeout.aborted };
}

/** A bounded program has a process group of its own, so Ctrl-C does not reach it. This passes the stop on as a signal. */
export async function withInterruption<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new MemtollError('Interrupted. Nothing was changed.'));
  // A closed terminal ends the process without reaching `finally`.
  const events = ['SIGINT', 'SIGTERM', 'SIGHUP', 'exit'];
  for (const name of events) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of events) process.off(name, abort);
  }
}
