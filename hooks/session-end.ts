import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { ARCHIVER_BUNDLE } from '../install/bundles.js';
import { asString } from '../src/system/json.js';
import { childPath } from '../src/system/paths.js';
import { runHook } from './run-hook.js';

runHook('SessionEnd', ({ input, sessionId, where, log }) => {
  log({ type: 'end', reason: asString(input.reason) ?? 'other' });
  if (!existsSync(asString(input.transcript_path) ?? '')) return;
  // Detached, so that the client's exit neither waits for it nor kills it.
  spawn(process.execPath, [childPath(__dirname, ARCHIVER_BUNDLE), sessionId], {
    cwd: where.state,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
});
