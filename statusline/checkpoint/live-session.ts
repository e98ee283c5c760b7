// Brings a running session's totals up to date by reading only what was appended since the last look.
import type { SessionFiles, TranscriptFile } from '../../src/claude/transcript/session-files.js';
import { createFold, type FoldContext, type Thread } from '../../src/ledger/fold/state.js';
import { hasMissedEvents } from '../../src/ledger/fold/unrecorded-launch.js';
import type { BilledRequest } from '../../src/ledger/model.js';
import type { Spend } from '../../src/ledger/spend.js';
import { openCache } from '../../src/system/cache.js';
import { tryStat } from '../../src/system/files.js';
import { eventLogPath, type Locations } from '../../src/system/locations.js';
import { sum } from '../../src/system/statistics.js';
import { addEstimates, listLatestEstimates } from '../../src/tokens/estimate.js';
import type { Size } from '../../src/tokens/size.js';
import { type Cursor, closeCursor, findResumable, readOnward } from './cursor.js';
import { findInheritedUntil } from './inherited.js';
import { advanceSubagents, countUnreadBytes, createSubagentContext, type SubagentCursors } from './subagents.js';

const KEPT_ESTIMATES = 200;

type LiveFiles = SessionFiles & { main: TranscriptFile };

interface Checkpoint {
  /** The size of the hook log when it was saved. */
  logBytes: number;
  inheritedUntil?: number;
  main: Required<Cursor>;
  subagents: SubagentCursors;
  /** The latest texts' sizes, by hash. Hook text and memory files recur, and sizing is a large part of a run. */
  estimates: [string, Size][];
}

export interface LiveSession {
  /** A tariff can have several entries. */
  spend: Spend;
  main: Thread;
  skippedLines: number;
  /** The share of the transcripts read so far, when the run had to stop early. */
  progress?: number;
  /** It went on from a checkpoint that had caught up, and found a new reply. */
  hasReadOn?: boolean;
}

/** Where the transcript leaves memory to the hook log, an event that came late undoes what was read without it. */
function dropOutdated(saved: Checkpoint, logBytes: number, context: FoldContext): Checkpoint | undefined {
  const [thread] = saved.main.position.fold.threads;
  if (saved.logBytes === logBytes || thread.recordsLaunchSince !== undefined) return saved;
  if (hasMissedEvents(thread, context)) return undefined;
  const retired = Object.entries(saved.subagents).filter(([, cursor]) => !cursor?.position);
  return { ...saved, subagents: Object.fromEntries(retired) };
}

function advance(saved: Checkpoint | undefined, files: LiveFiles, context: FoldContext): Omit<Checkpoint, 'logBytes'> {
  addEstimates(saved?.estimates ?? []);
  const resumable = findResumable(saved?.main, files.main);
  // Nothing that was saved holds for a transcript that has been rewritten.
  let inheritedUntil = resumable && saved?.inheritedUntil;
  let subagents = (resumable && saved?.subagents) ?? {};
  const isInherited = ({ at }: BilledRequest): boolean => {
    inheritedUntil ??= findInheritedUntil(files.main, context.hookEvidence());
    return at <= inheritedUntil;
  };
  const { cursor: main, fold } = readOnward(files.main, resumable ?? createFold(), { ...context, isInherited });
  if (main.totals.unreadBytes === 0)
    subagents = advanceSubagents(subagents, files.subagents, createSubagentContext(fold, files.main, context));
  return { inheritedUntil, main, subagents, estimates: listLatestEstimates(KEPT_ESTIMATES) };
}

const listCursors = ({ main, subagents }: Checkpoint): Cursor[] =>
  [main, ...Object.values(subagents)].filter((cursor) => cursor !== undefined);

function summarize(checkpoint: Checkpoint, files: LiveFiles): LiveSession {
  const { main, subagents } = checkpoint;
  const totals = listCursors(checkpoint).map(closeCursor);
  const unreadBytes = main.totals.unreadBytes + sum(files.subagents.map((file) => countUnreadBytes(subagents, file)));
  const allBytes = sum([files.main, ...files.subagents].map((file) => file.sizeBytes));
  return {
    spend: totals.flatMap(({ settled }) => settled),
    main: main.position.fold.threads[0],
    skippedLines: sum(totals.map(({ skippedLines }) => skippedLines)),
    progress: unreadBytes > 0 ? 1 - unreadBytes / allBytes : undefined,
  };
}

/** An idle session's line can be drawn every second, and needs no write then. */
function describeProgress(checkpoint: Checkpoint): string {
  return [
    checkpoint.logBytes,
    ...listCursors(checkpoint).map(({ totals }) => [totals.sizeBytes, totals.modifiedAt, totals.unreadBytes]),
  ].join();
}

/** `stamp` stands for whatever else the totals depend on. */
export function readLiveSession(where: Locations, files: LiveFiles, stamp: string, context: FoldContext): LiveSession {
  const cache = openCache<Checkpoint>(where, `checkpoint ${files.main.path}`, stamp);
  const logBytes = tryStat(eventLogPath(where, files.id))?.size ?? 0;
  const update = (saved?: Checkpoint): LiveSession => {
    const findLastId = (each?: Checkpoint): string | undefined =>
      each?.main.position.fold.threads[0].ledger.requests.at(-1)?.id;
    const lastId = saved?.main.totals.unreadBytes === 0 ? findLastId(saved) : undefined;
    const checkpoint = { ...advance(saved && dropOutdated(saved, logBytes, context), files, context), logBytes };
    if (!saved || describeProgress(saved) !== describeProgress(checkpoint)) cache.update(checkpoint);
    return { ...summarize(checkpoint, files), hasReadOn: lastId !== undefined && lastId !== findLastId(checkpoint) };
  };
  try {
    return update(cache.read());
  } catch {
    // A damaged checkpoint is rebuilt from the transcript.
    return update();
  }
}
