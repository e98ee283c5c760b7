// A fork subagent's file does not repeat its parent's prompt, but each of its requests carries all of it.
import type { EntryOfType } from '../../claude/transcript/row.js';
import { residentLoads } from '../ledger.js';
import { isBeforeMessages } from '../model.js';
import { noteLoad } from './loads.js';
import type { Step, Thread } from './state.js';

/** The parent's thread at the fork. Its file is read again only if some load has left its prompt since. */
function findParentAt({ context, reading }: Step, rowId: string): { parent: Thread; offset: number } | undefined {
  const { parent: fold, parentTranscript } = context;
  if (!fold) return undefined;
  const offset = fold.rows.get(rowId)?.[0] ?? parentTranscript?.createRowFinder(fold.offset)(rowId);
  if (offset === undefined) return undefined;
  const [now] = fold.threads;
  const hasChanged = Math.max(now.reshapedOffset, now.compactionOffset) > offset;
  return { parent: (hasChanged && reading.replayParent(offset)) || now, offset };
}

export function foldForkStart(step: Step, { parentRowId }: EntryOfType<'forkStart'>): void {
  const { thread } = step;
  thread.isFork = true;
  const { parent, offset = 0 } = findParentAt(step, parentRowId) ?? {};
  if (!parent) return;
  thread.pointed = [...parent.pointed];
  thread.loadedFiles = { ...parent.loadedFiles };
  thread.memoryServers = [...parent.memoryServers];
  thread.mainAgent = parent.mainAgent;
  thread.turnFolder = parent.turnFolder;
  thread.savedOutputs = { ...parent.savedOutputs };
  thread.schemaSizes = { ...parent.schemaSizes };
  thread.awaitedSchemas = parent.awaitedSchemas.flatMap(({ names, offset: own }) =>
    own > offset ? [] : { names, offset: -1 },
  );
  thread.recordsSystemPrompt = parent.recordsSystemPrompt;
  thread.ledger.systemEnd = parent.ledger.systemEnd;
  if (parent.recordsLaunchSince !== undefined) thread.launchKnownFrom = 0;
  const lastOffset = parent.ledger.requests.findLast((request) => request.offset <= offset)?.offset ?? -1;
  for (const load of residentLoads(parent.ledger)) {
    // Launch memory that no row records is supplied to every thread anew.
    if (load.offset > offset || (load.evidence !== 'transcript' && load.kind !== 'scoped')) continue;
    const { name, kind, evidence, size, reason, via, origin, hash, cutLines, mergedCopies, parts, at } = load;
    const isLastAttachment = load.placement === 'attached' && load.offset > lastOffset;
    const placement = isBeforeMessages(load) || isLastAttachment ? load.placement : 'inherited';
    const facts = { name, kind, evidence, size, reason, via, origin, hash, cutLines, mergedCopies, parts };
    noteLoad({ ...step, at }, { ...facts, placement, offset: -1 });
  }
}
