// The client can write a row before its parent, as when it forks a session or moves one to a worktree. A first
// reading finds these late parents, and a second holds each early row back until its parent has been folded.
import type { Transcript } from '../../claude/transcript/open-transcript.js';
import type { RowReader } from '../../claude/transcript/read-rows.js';
import type { Fold } from './state.js';

/** A partial transcript names parents that never come, so only the latest are watched for. */
const KEPT_PARENTS = 16;
/** Offsets tell the order of rows. So a row that waited is placed this far behind the one folded before it. */
const PLACE_STEP = 2 ** -18;

type OnRow = RowReader['onRow'];

/** In a damaged file, rows that descend from each other would wait for ever. */
function isWaitingFor({ waitingRows }: Fold, id: string, ancestorId: string): boolean {
  const family = new Set([ancestorId]);
  for (const member of family) for (const child of waitingRows.get(member) ?? []) family.add(child.id);
  return family.has(id);
}

/** Folds the rows that waited for this one, and those that waited for them, as far as possible in file order. */
function release({ waitingRows }: Fold, transcript: Transcript, id: string, offset: number, onRow: OnRow): void {
  const ready = waitingRows.get(id) ?? [];
  waitingRows.delete(id);
  let place = offset;
  for (let next = ready.shift(); next; next = ready.sort((a, b) => a.offset - b.offset).shift()) {
    place += PLACE_STEP;
    transcript.readRows(next.offset, { onRow: (row) => onRow(row, place) }, next.offset);
    ready.push(...(waitingRows.get(next.id) ?? []));
    waitingRows.delete(next.id);
  }
}

export const putInOrder =
  (fold: Fold, transcript: Transcript, onRow: OnRow): OnRow =>
  (row, offset) => {
    const { id, parentId, entry } = row;
    const { rows, waitingRows } = fold;
    const isNew = id !== undefined && !rows.has(id);
    if (isNew && parentId && !rows.has(parentId)) {
      if (waitingRows.has(parentId) && !isWaitingFor(fold, parentId, id)) {
        // A fork opens with what the user typed. Any other early row can belong to the turn that is written after it.
        if (entry.type === 'slashCommand' || (entry.type === 'prompt' && entry.isTyped)) fold.openedAt ??= row.at;
        waitingRows.get(parentId)?.push({ id, offset });
        waitingRows.set(id, waitingRows.get(id) ?? []);
        return;
      }
      fold.unseenParents = [...fold.unseenParents, parentId].slice(-KEPT_PARENTS);
    }
    // The client's other notes are written at once, and so can come before the rows of the first turn.
    if (id !== undefined || (entry.type === 'aside' && entry.isQueuedPrompt)) fold.openedAt ??= row.at;
    onRow(row, offset);
    if (!isNew) return;
    if (waitingRows.has(id)) release(fold, transcript, id, offset, onRow);
    else if (fold.unseenParents.includes(id) && !fold.lateRows.includes(id)) fold.lateRows.push(id);
  };
