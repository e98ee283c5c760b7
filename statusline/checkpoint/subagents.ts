import { openTranscript } from '../../src/claude/transcript/open-transcript.js';
import { parseAgentId, readAgentType, type TranscriptFile } from '../../src/claude/transcript/session-files.js';
import { createFold, createThread, type Fold, type FoldContext } from '../../src/ledger/fold/state.js';
import type { BilledRequest } from '../../src/ledger/model.js';
import { type Cursor, closeCursor, findResumable, isCurrent, readOnward } from './cursor.js';

/** Only the latest few keep their position. Another is read again from its start if it should ever grow. */
const ACTIVE_SUBAGENTS = 4;
/** One that has written nothing for this long has most likely ended. */
const IDLE_MS = 120_000;

/** By the subagent's id. */
export type SubagentCursors = Record<string, Cursor | undefined>;

export function createSubagentContext(parent: Fold, parentFile: TranscriptFile, context: FoldContext): FoldContext {
  const parentTranscript = openTranscript(parentFile);
  const findInParent = parentTranscript.createRowFinder(parent.offset);
  // A subagent can open with a replay of its parent's messages. A message id that a gateway repeats proves nothing.
  const isInherited = ({ id, messageId, at }: BilledRequest): boolean =>
    parent.threads[0].ledger.requests.some((request) => request.id === id) ||
    (id === messageId && at <= (parent.forgottenUntil ?? -1) && findInParent(id) !== undefined);
  return { ...context, parent, parentTranscript, isInherited };
}

/** Reads the subagents that have changed, oldest first. At least one moves on, however little time is left. */
export function advanceSubagents(
  before: SubagentCursors,
  files: readonly TranscriptFile[],
  context: FoldContext,
): SubagentCursors {
  const after: SubagentCursors = {};
  let hasRead = false;
  for (const [at, file] of files.toSorted((a, b) => a.modifiedAt - b.modifiedAt).entries()) {
    const id = parseAgentId(file);
    let cursor = before[id];
    if (!(cursor && isCurrent(cursor, file)) && !(hasRead && context.shouldStop?.())) {
      const from = findResumable(cursor, file) ?? createFold(createThread(id, readAgentType(file)));
      cursor = readOnward(file, from, context).cursor;
      hasRead = true;
    }
    const isRetired = at < files.length - ACTIVE_SUBAGENTS || Date.now() - file.modifiedAt > IDLE_MS;
    after[id] = cursor && isRetired && isCurrent(cursor, file) ? { totals: closeCursor(cursor) } : cursor;
  }
  return after;
}

export function countUnreadBytes(cursors: SubagentCursors, file: TranscriptFile): number {
  const totals = cursors[parseAgentId(file)]?.totals;
  return totals ? totals.unreadBytes + Math.max(0, file.sizeBytes - totals.sizeBytes) : file.sizeBytes;
}
