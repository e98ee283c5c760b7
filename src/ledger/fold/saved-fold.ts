// A fold as JSON. Its size follows the context window, not the length of the session.
import type { BilledRequest } from '../model.js';
import { addSpend, type Spend } from '../spend.js';
import type { Fold, RowPlace, Thread, WaitingRow } from './state.js';

const KEPT_ROWS = 48;
const KEPT_REQUESTS = 6;

export interface SavedFold extends Omit<Fold, 'rows' | 'sidechainOfRow' | 'waitingRows'> {
  waitingRows: [string, WaitingRow[]][];
  rows: [string, RowPlace][];
  sidechainOfRow: [string, string][];
}

export const restoreFold = (saved: SavedFold): Fold => ({
  ...saved,
  rows: new Map(saved.rows),
  waitingRows: new Map(saved.waitingRows),
  sidechainOfRow: new Map(saved.sidechainOfRow),
});

const listOldRequests = ({ ledger }: Thread): BilledRequest[] => ledger.requests.slice(0, -KEPT_REQUESTS);

function trimThread(thread: Thread): Thread {
  const { ledger } = thread;
  const settled = listOldRequests(thread).length;
  return {
    ...thread,
    // The status line does not use these two lists.
    uses: [],
    unsized: [],
    ledger: {
      ...ledger,
      // Only the latest run is ever extended.
      resident: ledger.resident.map((load) => ({ ...load, runs: load.runs.slice(-1) })),
      dropped: [],
      requests: ledger.requests.slice(settled),
      settledRequests: ledger.settledRequests + settled,
    },
  };
}

/** Forgets old rows and requests. What those requests came to is added to `settled`. */
export function saveFold(fold: Fold, settled: Spend): SavedFold {
  const rows = [...fold.rows];
  const oldRequests = fold.threads.flatMap(listOldRequests);
  for (const request of oldRequests) addSpend(settled, request);
  const forgottenTimes = [
    ...rows.slice(0, -KEPT_ROWS).map(([, [, at]]) => at),
    ...oldRequests.map((request) => request.endedAt),
  ];
  const [own, ...sidechains] = fold.threads;
  return {
    ...fold,
    clientTotals: [],
    subagentReplies: {},
    forgottenUntil: forgottenTimes.reduce<number | undefined>((a, b) => Math.max(a ?? 0, b), fold.forgottenUntil),
    threads: [trimThread(own), ...sidechains.map(trimThread)],
    rows: rows.slice(-KEPT_ROWS),
    waitingRows: [...fold.waitingRows],
    sidechainOfRow: [...fold.sidechainOfRow].slice(-KEPT_ROWS),
  };
}
