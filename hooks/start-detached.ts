import type * as ChildProcess from 'node:child_process';

interface ProcessBinding {
  Process: new () => { spawn(options: object): number };
}

/** Starts a Node script that the client's exit neither waits for nor kills. The caller must exit by itself. */
export function startDetached(args: readonly string[], cwd: string): void {
  const options = { cwd, detached: true, windowsHide: true };
  // Loading node:child_process costs as much as the rest of the hook. The bare handle's interface is
  // private, so it is used only on Node 20, which no longer changes.
  if (process.version.startsWith('v20.') && process.platform !== 'win32') {
    const { Process } = (process as unknown as { binding(name: string): ProcessBinding }).binding('process_wrap');
    new Process().spawn({
      ...options,
      file: process.execPath,
      args: [process.execPath, ...args],
      stdio: [{ type: 'ignore' }, { type: 'ignore' }, { type: 'ignore' }],
    });
    return;
  }
  const { spawn } = module.require('node:child_process') as typeof ChildProcess;
  spawn(process.execPath, args, { ...options, stdio: 'ignore' }).on('error', () => undefined);
}
