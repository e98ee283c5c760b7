import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ARCHIVER_BUNDLE } from '../src/kit/bundles.js';
import { statOf } from '../src/platform/files.js';
import { stringOf } from '../src/text/json.js';
import { runHook } from './run-hook.js';

runHook(({ input, sessionId, where, log }) => {
  log({ type: 'end', reason: stringOf(input.reason) ?? 'other' });
  if (!statOf(stringOf(input.transcript_path) ?? '')) return;
  // Detached, so that the client's exit neither waits for it nor kills it.
  const options = { cwd: where.state, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [join(__dirname, ARCHIVER_BUNDLE), sessionId], options)
    .on('error', () => undefined)
    .unref();
});
