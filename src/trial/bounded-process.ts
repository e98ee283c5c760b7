import { execa } from 'execa';
import { NO_GIT_LOCATION } from './copy-repository.js';

export interface Bounds {
  cwd: string;
  timeoutMs: number;
  signal: AbortSignal;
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
    // All of it has ended already.
  }
}

/** Runs a program, and leaves nothing that it started running. */
export async function runBounded(
  file: string,
  args: readonly string[],
  { cwd, timeoutMs, signal, input = '', shell = false }: Bounds & { input?: string; shell?: boolean },
): Promise<Ending> {
  signal.throwIfAborted();
  // The client refuses to start when it believes that it runs inside another.
  const env = { ...NO_GIT_LOCATION, CLAUDECODE: undefined, CLAUDE_PROJECT_DIR: undefined, PWD: cwd };
  const child = execa(file, args, { cwd, input, shell, env, reject: false, detached: HAS_PROCESS_GROUPS });
  const stop = (): void => killTree(child.pid);
  const timeout = AbortSignal.timeout(timeoutMs);
  for (const each of [signal, timeout]) each.addEventListener('abort', stop);
  child.once('exit', stop);
  const { stdout, stderr, exitCode, code } = await child;
  for (const each of [signal, timeout]) each.removeEventListener('abort', stop);
  signal.throwIfAborted();
  return { stdout, stderr, exitCode, errorCode: code, hasTimedOut: timeout.aborted };
}
