// Follows a thread's shape: rewinds, and compactions.

import type { Entry, EntryOfType, Row } from '../../claude/transcript/row.js';
import { writtenTokens } from '../../pricing/usage.js';
import { sumSizes } from '../../tokens/size.js';
import { compact, jump, residentLoads, undoJump } from '../ledger.js';
import { isBeforeMessages, type ResidentLoad } from '../model.js';
import type { Step, Thread } from './state.js';
import { undoCompaction } from './undo-compaction.js';

const USER_MESSAGES: readonly Entry['type'][] = ['prompt', 'addedText', 'slashCommand', 'userCall'];

/** A message on the user's side of the conversation, other than a tool's result. */
export const isUserMessage = (entry: Entry): boolean =>
  entry.type === 'hookText' ? entry.isMessage === true : USER_MESSAGES.includes(entry.type);

const isCommand = (entry: Entry): boolean =>
  entry.type === 'link' ? entry.isCommand === true : entry.type === 'slashCommand' || entry.type === 'userCall';

const isPreserved = ({ preserved }: Thread, rowId: string, offset: number): boolean =>
  preserved !== undefined &&
  (preserved.rowIds.includes(rowId) || (offset >= preserved.head && offset <= preserved.tail));

/** Notes a rewind when a row continues from before the latest request. */
export function followParent(step: Step, row: Row): void {
  const { thread } = step;
  const { ledger } = thread;
  const isPrompt = isUserMessage(row.entry) || isCommand(row.entry);
  if (row.parentId === undefined || row.entry.type === 'compaction' || row.entry.type === 'lateNote') return;
  if (row.parentId === null) {
    if (isPrompt && thread.isChained && thread.compactionOffset < 0) jump(ledger, step.offset, -1);
    return;
  }
  if (row.parentId === thread.lastRowId) {
    thread.isChained = true;
    return;
  }
  const parentOffset = step.reading.findRow(row.parentId);
  if (parentOffset === undefined) return;
  if (parentOffset < thread.compactionOffset) {
    // The command that compacted also continues from before it, but bears an earlier time.
    const isLaterCommand = isCommand(row.entry) && (row.at ?? 0) > (thread.compactionTimes.at(-1) ?? 0);
    if (!(row.entry.type === 'prompt' ? row.entry.isTyped : isLaterCommand)) return;
    // The rows that a compaction preserved follow its summary, so a prompt that continues from one undoes all since.
    if (isPreserved(thread, row.parentId, parentOffset)) jump(ledger, step.offset, thread.compactionOffset);
    else if (thread === step.fold.threads[0]) undoCompaction(step, parentOffset);
    return;
  }
  const requestOffset = ledger.requests.at(-1)?.offset ?? -1;
  const [jumpOffset = -1, jumpTarget = -1] = ledger.jumps.at(-1) ?? [];
  // The client can write a prompt after its own attachments. A reply that continues from one shows that nothing was left.
  if (row.entry.type === 'reply' && parentOffset > Math.max(requestOffset, jumpTarget) && parentOffset < jumpOffset) {
    undoJump(ledger, jumpOffset);
    return;
  }
  // Parallel tool calls branch too, but only within the latest request.
  const branchStart = Math.max(requestOffset, jumpOffset);
  const leavesUnsentText =
    isPrompt &&
    ledger.resident.some(
      (load) => load.offset > parentOffset && load.placement !== 'conversation' && !isBeforeMessages(load),
    );
  if (parentOffset < branchStart || leavesUnsentText) jump(ledger, step.offset, parentOffset);
}

/**
 * The user can rewind while a request is on its way. Its reply then continues from the earlier row, though it read all
 * of the request before from the cache. Gives that row's offset.
 */
export function findOvertakingRewind(
  { thread, reading, parentId }: Step,
  { usage }: EntryOfType<'reply'>,
): number | undefined {
  const last = thread.ledger.requests.at(-1);
  if (!last || !parentId || parentId === thread.lastRowId || usage.cacheRead === 0) return undefined;
  const offset = reading.findRow(parentId) ?? -1;
  const hasReadAll = usage.cacheRead === last.usage.cacheRead + writtenTokens(last.usage);
  return hasReadAll && offset > thread.compactionOffset && offset < last.offset ? offset : undefined;
}

/** A rewind to the first prompt may leave no other trace than that what opens a conversation is recorded anew. */
export function followNewOpening({ thread, at }: Step, isEarlierOpening: (load: ResidentLoad) => boolean): void {
  const { ledger, promptOffset } = thread;
  if (promptOffset === undefined) return;
  // A first prompt that was interrupted has no request.
  const turnOffset = Math.max(promptOffset, ledger.requests.at(-1)?.offset ?? -1);
  if (!residentLoads(ledger).some((load) => load.offset < turnOffset && isEarlierOpening(load))) return;
  jump(ledger, promptOffset, thread.compactionOffset);
  thread.unmarkedRewinds.push([promptOffset, at]);
}

/** A result, a late note or a reply can name an earlier row as its parent. The rows between are then on a side branch. */
export function noteSideBranch({ thread, reading, parentId }: Step, entry: Entry): void {
  if (thread.recordsSystemPrompt || !parentId || parentId === thread.lastRowId) return;
  const parentOffset = reading.findRow(parentId) ?? Number.POSITIVE_INFINITY;
  // On a resume the client finds the other calls and their results again, but not what was attached to them.
  const isFoundAgain = (load: ResidentLoad): boolean =>
    entry.type !== 'lateNote' && (load.toolUseId !== undefined || load.reason === 'call');
  for (const load of thread.ledger.resident)
    if (load.offset > parentOffset && !isFoundAgain(load)) load.isOffChain = true;
}

export function foldCompaction(step: Step, entry: EntryOfType<'compaction'>): void {
  const { thread } = step;
  const [head = 0, tail = -1] = entry.preservedRange?.map((id) => step.reading.findRow(id) ?? -1) ?? [];
  thread.preserved = { rowIds: entry.preservedRows, head: head < 0 ? tail + 1 : head, tail };
  const launch = residentLoads(thread.ledger).filter((load) => load.placement === 'launch');
  if (launch.length > 0) thread.compactedLaunch = sumSizes(launch.map((load) => load.size));
  compact(thread.ledger, (load) => isPreserved(thread, load.rowId ?? '', load.offset));
  if (thread.lastRowId === undefined) step.fold.startsCompacted = true;
  thread.compactionTimes.push(step.at);
  thread.compactionOffset = step.offset;
  thread.launchHash = undefined;
  thread.hasLaunched = false;
  thread.awaitedSchemas = [];
}

/** A reply that the client made up is no request, but what was attached before it is no longer the prompt's tail. */
export function foldSyntheticReply({ thread: { ledger } }: Step): void {
  const requestOffset = ledger.requests.at(-1)?.offset ?? -1;
  for (const load of ledger.resident)
    if (load.placement === 'attached' && load.offset > requestOffset) load.placement = 'conversation';
}
