// An agent's own MEMORY.md, on clients that leave the system prompt out of the transcript.
import type { AgentIndex, LaunchSet } from '../../memory/launch-set.js';
import { isInside } from '../../system/paths.js';
import { removeLoads } from '../ledger.js';
import { noteFile } from './loads.js';
import { getProject, MAIN_THREAD, type Step, type Thread } from './state.js';

export const hasMainPrompt = ({ id, isFork }: Thread): boolean => id === MAIN_THREAD || isFork === true;

export const findAgentIndex = (thread: Thread, set: LaunchSet | undefined): AgentIndex | undefined =>
  set?.agentIndexes.find(
    ({ agentType }) => agentType === (hasMainPrompt(thread) ? thread.mainAgent : thread.agentType),
  );

/** The client looks for a project's agent memory in the folder that the shell is in when a turn begins. */
export function placeAgentIndex(step: Step, set: LaunchSet): void {
  const { thread, context, reading } = step;
  const own = findAgentIndex(thread, set);
  if (!own || thread.recordsSystemPrompt) return;
  const project = getProject(step);
  const { turnFolder = project } = thread;
  const hasMoved = turnFolder !== project && project !== context.home && isInside(own.path, `${project}/.claude`);
  // The client deletes a worktree that has no changes, and so it held what the project does.
  const isGone =
    isInside(turnFolder, `${project}/.claude/worktrees`) && reading.transcript.disk.listFiles(turnFolder).length === 0;
  const index = hasMoved && !isGone ? findAgentIndex(thread, context.launchOnDisk(turnFolder)) : own;
  removeLoads(
    thread.ledger,
    ({ kind, placement, name }) => kind === 'index' && placement === 'system' && name !== index?.path,
  );
  if (!index || thread.ledger.resident.some(({ placement, name }) => placement === 'system' && name === index.path))
    return;
  const evidence = hasMoved ? 'disk' : set.evidence;
  noteFile(step, index, { kind: 'index', evidence, offset: -1, placement: 'system', reason: 'systemPrompt' });
}
