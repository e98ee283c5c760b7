import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { takeLock } from '../history/fill.js';
import type { Caller } from '../project/caller.js';
import { openCache } from '../system/cache.js';
import { MINUTE_MS } from '../system/time.js';

/** A transcript that can never be archived must not start the work again with every command. */
const PAUSE_MS = 10 * MINUTE_MS;

/** Starts `background.ts`, unless it is running, or has just been started for the same work. */
export function startBackground({ where, shippedFolder }: Caller, projects: readonly string[]): void {
  const lastStart = openCache<number>(where, 'background start', projects.join());
  const isPausing = projects.length === 0 && Date.now() - (lastStart.read() ?? 0) < PAUSE_MS;
  if (isPausing || !takeLock(where)) return;
  lastStart.write(Date.now());
  spawn(process.execPath, [join(shippedFolder, '..', 'background.js'), ...projects], {
    // It runs outside the user's folder, since Windows cannot delete a folder that a process is in.
    cwd: shippedFolder,
    env: {
      ...where.env,
      CLAUDE_CONFIG_DIR: where.env.CLAUDE_CONFIG_DIR && [where.claude, ...(where.otherFolders ?? [])].join(),
      MEMTOLL_HOME: where.state,
    },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => undefined)
    .unref();
}
