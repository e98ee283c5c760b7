// The status line's position in one transcript, and what the transcript has come to so far.
import { openTranscript } from '../../src/claude/transcript/open-transcript.js';
import { readFingerprint, type TranscriptFile } from '../../src/claude/transcript/session-files.js';
import { foldTranscript } from '../../src/ledger/fold/fold-transcript.js';
import { restoreFold, type SavedFold, saveFold } from '../../src/ledger/fold/saved-fold.js';
import type { Fold, FoldContext } from '../../src/ledger/fold/state.js';
import { billOpenRequest } from '../../src/ledger/ledger.js';
import { addSpend, type Spend } from '../../src/ledger/spend.js';

export interface FileTotals {
  sizeBytes: number;
  modifiedAt: number;
  /** More than 0 when the run had to stop early. */
  unreadBytes: number;
  /** The spend of the requests that the saved fold has let go. */
  settled: Spend;
  skippedLines: number;
}

/** What it takes to go on reading. Its size follows the context window, not the length of the session. */
export interface SavedPosition {
  fold: SavedFold;
  /** Tells a file that grew from one that was rewritten. */
  fingerprint: string;
}

export interface Cursor {
  totals: FileTotals;
  position?: SavedPosition;
}

export const isCurrent = ({ totals }: Cursor, file: TranscriptFile): boolean =>
  totals.unreadBytes === 0 && totals.sizeBytes === file.sizeBytes && totals.modifiedAt === file.modifiedAt;

/** The cursor, unless it has no position or the file has changed in some other way than by growing. */
export function findResumable(cursor: Cursor | undefined, file: TranscriptFile): Required<Cursor> | undefined {
  if (!cursor?.position) return undefined;
  const { totals, position } = cursor;
  const hasOnlyGrown =
    file.sizeBytes === totals.sizeBytes
      ? file.modifiedAt === totals.modifiedAt
      : file.sizeBytes > position.fold.offset &&
        readFingerprint(file.path, position.fold.offset) === position.fingerprint;
  return hasOnlyGrown ? { totals, position } : undefined;
}

/** Bills the last request too. More of its rows may follow, so the position must not be saved after this. */
export function closeCursor({ totals, position }: Cursor): FileTotals {
  for (const { ledger } of position?.fold.threads ?? []) {
    billOpenRequest(ledger);
    for (const request of ledger.requests) addSpend(totals.settled, request);
  }
  return totals;
}

/** Reads on from a position, or from the start of the file with a new fold. */
export function readOnward(
  file: TranscriptFile,
  from: Required<Cursor> | Fold,
  context: FoldContext,
): { cursor: Required<Cursor>; fold: Fold } {
  const fold = 'position' in from ? restoreFold(from.position.fold) : from;
  const lateCount = fold.lateRows.length;
  const isDone = foldTranscript(fold, openTranscript(file), context);
  // A fold that finds a late row starts over.
  const settled = 'position' in from && fold.lateRows.length === lateCount ? from.totals.settled : [];
  const position = { fold: saveFold(fold, settled), fingerprint: readFingerprint(file.path, fold.offset) };
  const totals = {
    sizeBytes: file.sizeBytes,
    modifiedAt: file.modifiedAt,
    unreadBytes: isDone ? 0 : file.sizeBytes - fold.offset,
    settled,
    skippedLines: fold.skippedLines,
  };
  return { cursor: { totals, position }, fold };
}
