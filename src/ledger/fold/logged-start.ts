// What only the hook log tells about a start of the client.
import { findStart } from '../launches.js';
import { removeLoads, undoJump } from '../ledger.js';
import { foldMainAgent } from './extensions.js';
import { MAIN_THREAD, type Step } from './state.js';

export function followLoggedStart(step: Step): void {
  const { thread } = step;
  const start = thread.id === MAIN_THREAD ? findStart(step.context.hookEvidence().launches, step.at) : undefined;
  // No row names the agent that a cleared session runs as.
  if (start?.agent) foldMainAgent(step, { name: start.agent });
  if (start?.source !== 'resume' || thread.recordsSystemPrompt) return;

  // A resume rebuilds the conversation from the rows' parents, wherever these differ from what the client had held.
  removeLoads(thread.ledger, (load) => load.isOffChain === true && load.at < start.at);
  for (const [offset, at] of thread.unmarkedRewinds) if (at < start.at) undoJump(thread.ledger, offset);
  thread.unmarkedRewinds = thread.unmarkedRewinds.filter(([, at]) => at >= start.at);
}
