import type { FindEarlier } from '../../claude/transcript/earlier-rows.js';
import type { Transcript } from '../../claude/transcript/open-transcript.js';
import type { Row } from '../../claude/transcript/row.js';
import { jump } from '../ledger.js';
import type { BilledRequest } from '../model.js';
import { findOvertakingRewind, followParent, isUserMessage, noteSideBranch } from './branches.js';
import { foldEntry } from './fold-entry.js';
import { isSameRequest } from './request-ids.js';
import { foldReply, growUsage, noteSubagentReply, openRequest } from './requests.js';
import { putInOrder } from './row-order.js';
import { createFold, createThread, type Fold, type FoldContext, MAIN_THREAD, type Step, type Thread } from './state.js';
import { measureOpeningRow } from './system-prompt.js';

/** Clients before 2.0 keep their subagents' rows in the session's own file. */
function findThread(fold: Fold, row: Row): Thread {
  const own = fold.threads[0];
  if (!row.isSidechain || own.id !== MAIN_THREAD) return own;
  const id = fold.sidechainOfRow.get(row.parentId ?? '') ?? row.agentId ?? row.id ?? 'sidechain';
  if (row.id !== undefined) fold.sidechainOfRow.set(row.id, id);
  const thread = fold.threads.findLast((each) => each.id === id) ?? createThread(id);
  if (!fold.threads.includes(thread)) fold.threads.push(thread);
  return thread;
}

/** A fold of the same file that has read nothing yet, but knows which rows come late. */
const startOver = ({ threads: [own], lateRows }: Fold): Fold =>
  createFold(createThread(own.id, own.agentType), lateRows);

function noteSessionFacts(fold: Fold, { entry, cwd, client, isCopy, sessionId }: Row): void {
  if (entry.type === 'aside') return;
  fold.project ??= cwd;
  if (entry.type === 'reply') fold.firstSessionId ??= sessionId;
  if (isCopy) fold.hasCopiedRows = true;
  if (client && !fold.clients.includes(client)) fold.clients.push(client);
}

/** A session's fork subagents are read in turn, so one second reading of their parent usually serves them all. */
const replays = new WeakMap<Fold, Fold>();

/** The parent's thread as it was at one of its rows. */
function replayParent({ parent, parentTranscript, ...context }: FoldContext, offset: number): Thread | undefined {
  if (!parent || !parentTranscript) return undefined;
  const earlier = replays.get(parent);
  const replay = earlier && earlier.offset <= offset ? earlier : startOver(parent);
  replays.set(parent, replay);
  foldTranscript(replay, parentTranscript, { ...context, isInherited: undefined, shouldStop: undefined }, offset);
  return replay.threads[0];
}

/** Replaying a file passes its earlier rewinds, which would each start a replay of their own. So results are kept. */
const pastThreads = new WeakMap<Transcript, Map<number, Thread>>();

function replaySelf(fold: Fold, transcript: Transcript, context: FoldContext, offset: number): Thread {
  const known = pastThreads.get(transcript) ?? new Map<number, Thread>();
  pastThreads.set(transcript, known);
  if (!known.has(offset)) {
    const replay = startOver(fold);
    foldTranscript(replay, transcript, { ...context, isInherited: undefined, shouldStop: undefined }, offset);
    known.set(offset, replay.threads[0]);
  }
  return known.get(offset) as Thread;
}

/**
 * Carries a fold forward to the end of its file, or until the context says to stop; returns whether it got there.
 * Any split of the file into calls gives the same result.
 */
export function foldTranscript(fold: Fold, transcript: Transcript, context: FoldContext, lastOffset?: number): boolean {
  const findForgotten = fold.forgottenUntil === undefined ? undefined : transcript.createRowFinder(fold.offset);
  const findRow: FindEarlier = (id) => fold.rows.get(id)?.[0] ?? findForgotten?.(id);
  const wasForgotten = (id: string, at: number): boolean =>
    at <= (fold.forgottenUntil ?? -1) && findForgotten?.(id) !== undefined;
  const reading = {
    transcript,
    findRow,
    replayParent: (offset: number) => replayParent(context, offset),
    replaySelf: (offset: number) => replaySelf(fold, transcript, context, offset),
  };
  /** The latest request with each message id. */
  const requests = new Map<string, BilledRequest>(
    fold.threads.flatMap(({ ledger }) => ledger.requests.map((request) => [request.messageId, request])),
  );

  const onRow = (row: Row, offset: number): void => {
    const { entry, id, parentId } = row;
    noteSessionFacts(fold, row);
    const at = row.at ?? fold.lastAt ?? Math.floor(transcript.modifiedAt);
    const namesake = entry.type === 'reply' ? requests.get(entry.id) : undefined;
    const isRepeat = id !== undefined && (fold.rows.has(id) || wasForgotten(id, at));
    if (isRepeat || (entry.type === 'reply' && !namesake && wasForgotten(entry.id, at))) {
      if (namesake && entry.type === 'reply' && !fold.reusesIds) growUsage(namesake, entry, fold.threads[0].askedModel);
      return;
    }
    if (id !== undefined) fold.rows.set(id, [offset, at]);
    if (entry.type === 'subagentReply') noteSubagentReply(fold, entry, at);
    if (entry.type === 'aside' || entry.type === 'subagentReply') return;
    const thread = findThread(fold, row);
    const { reshapes } = thread.ledger;
    const cwd = (row.cwd === fold.project && thread.toldFolder) || (row.cwd ?? fold.project ?? '/');
    const step: Step = { fold, thread, context, reading, offset, at, rowId: id, parentId, cwd };
    if (entry.type === 'reply') {
      let request = namesake;
      let rewoundTo: number | undefined;
      if (!request || !isSameRequest(step, request, entry)) {
        if (request) fold.reusesIds = true;
        rewoundTo = findOvertakingRewind(step, entry);
        if (rewoundTo === undefined) followParent(step, row);
        noteSideBranch(step, entry);
        request = openRequest(step, entry);
        requests.set(entry.id, request);
      }
      foldReply(step, request, entry);
      if (rewoundTo !== undefined) jump(thread.ledger, offset, rewoundTo);
      thread.hasNewInput = false;
    } else {
      if (entry.type !== 'results') followParent(step, row);
      if (entry.type === 'results' || entry.type === 'lateNote') noteSideBranch(step, entry);
      if (entry.type === 'slashCommand' || (entry.type === 'prompt' && !entry.isSummary)) {
        thread.compactionsBeforeTurn = thread.compactionTimes.length;
        if (!thread.isFork) thread.turnFolder = cwd;
      }
      if (entry.type === 'results' || isUserMessage(entry)) {
        thread.readyAt = at;
        thread.hasNewInput = true;
      }
      measureOpeningRow(step, row);
      foldEntry(step, entry);
    }
    if (thread.ledger.reshapes !== reshapes) thread.reshapedOffset = offset;
    if (id !== undefined) thread.lastRowId = id;
    if (row.at !== undefined) fold.lastAt = Math.max(fold.lastAt ?? 0, row.at);
  };

  const lateCount = fold.lateRows.length;
  const reader = { onRow: putInOrder(fold, transcript, onRow), shouldStop: context.shouldStop };
  const outcome = transcript.readRows(fold.offset, reader, lastOffset);
  if (fold.lateRows.length > lateCount) {
    pastThreads.delete(transcript);
    return foldTranscript(Object.assign(fold, startOver(fold)), transcript, context, lastOffset);
  }
  fold.offset = outcome.offset;
  fold.skippedLines += outcome.skippedLines;
  return !outcome.wasStopped;
}
