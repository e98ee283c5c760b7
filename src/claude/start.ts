// The one place that starts Claude Code. Without a terminal it skips its trust dialog, and would run a project's
// hooks and servers, and send the user's key to an address that the project names.
import { type Bounds, type Ending, runBounded } from '../system/bounded-process.js';
import { MemtollError } from '../system/errors.js';
import type { Locations } from '../system/locations.js';
import { isTrusted } from './client-state.js';

export const MISSING_CLIENT = '"claude" is not on the PATH. Install Claude Code, or add it to the PATH.';

export function requireTrust(where: Locations, project: string): void {
  if (!isTrusted(where, project))
    throw new MemtollError(
      `You have not trusted ${project} in Claude Code, so memtoll does not start it there. If you trust this project, run "claude" in it once and accept the question.`,
    );
}

/** `project` is the folder whose settings the client will read, itself or as a copy. `null` stands for an empty folder. */
export function startClaude(
  where: Locations,
  project: string | null,
  args: readonly string[],
  bounds: Bounds,
): Promise<Ending> {
  if (project !== null) requireTrust(where, project);
  // The client refuses to start when it believes that it runs inside another.
  return runBounded('claude', args, {
    ...bounds,
    env: { ...bounds.env, CLAUDECODE: undefined, CLAUDE_PROJECT_DIR: undefined },
  });
}
