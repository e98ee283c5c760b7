import { join } from 'node:path';
import { ARCHIVER_BUNDLE } from '../src/kit/bundles.js';
import { statOf } from '../src/platform/files.js';
import { stringOf } from '../src/text/json.js';
import { runHook } from './run-hook.js';
import { startDetached } from './start-detached.js';

runHook(({ input, sessionId, where, log }) => {
  log({ type: 'end', reason: stringOf(input.reason) ?? 'other' });
  if (!statOf(stringOf(input.transcript_path) ?? '')) return;
  startDetached([join(__dirname, ARCHIVER_BUNDLE), sessionId], where.state);
});
