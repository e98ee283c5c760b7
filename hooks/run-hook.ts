import type { HookedEvent } from '../install/bundles.js';
import { appendEvent } from '../src/history/hook-log.js';
import type { EventBody } from '../src/ledger/hook-events.js';
import { asString, type Fields } from '../src/system/json.js';
import { type Locations, locate } from '../src/system/locations.js';
import { readStdin } from '../src/system/stdin.js';
import { isSecondCopy } from './second-copy.js';

export interface HookCall {
  input: Fields;
  sessionId: string;
  where: Locations;
  /** The folder that the client was started in. */
  project: string;
  log(event: EventBody): void;
}

/** Prints nothing and exits 0 whatever happens: output could enter the prompt, and a failure would interrupt the user. */
export function runHook(event: HookedEvent, handle: (call: HookCall) => void): void {
  try {
    const input = readStdin().fields;
    const sessionId = asString(input.session_id);
    if (!sessionId) return;
    const where = locate();
    const project = where.env.CLAUDE_PROJECT_DIR || asString(input.cwd) || process.cwd();
    if (isSecondCopy(event, where, project)) return;
    handle({ input, sessionId, where, project, log: (body) => appendEvent(where, sessionId, body) });
  } catch {
    // `memtoll doctor` reports a hook that logs nothing.
  } finally {
    // A started child must not keep the hook alive.
    process.exit(0);
  }
}
