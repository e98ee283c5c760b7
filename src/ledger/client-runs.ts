// The client writes its total when it exits. The total goes on over a resume, and a fork starts from its parent's.
import type { Transcript } from '../claude/transcript/open-transcript.js';
import type { DatedTotal } from '../claude/transcript/sibling-totals.js';
import { allTokens, largestUsage } from '../pricing/usage.js';
import type { Fold } from './fold/state.js';
import type { BilledRequest } from './model.js';
import type { SessionRecord } from './session.js';
import { findUnrecorded } from './unrecorded.js';

/** Each request once, though a subagent may repeat its parent's. */
function listRequests(folds: readonly Fold[]): BilledRequest[] {
  const byId = new Map<string, BilledRequest>();
  for (const request of folds.flatMap(({ threads }) => threads.flatMap(({ ledger }) => ledger.requests))) {
    const first = byId.get(request.id);
    byId.set(request.id, first ? { ...first, usage: largestUsage(first.usage, request.usage) } : request);
  }
  return [...byId.values()].filter(({ usage }) => allTokens(usage) > 0);
}

/** The parent's total when the fork was made: the latest one that follows a reply which the fork copied. */
function findParentTotal(main: Fold, transcript: Transcript, { startedAt }: DatedTotal): DatedTotal | undefined {
  const copied = new Set(main.threads[0].ledger.requests.map(({ messageId }) => messageId));
  const totals = transcript
    .listSiblingTotals(startedAt)
    .sort((a, b) => a.at - b.at)
    .reverse();
  const isEarlier = ({ at }: DatedTotal): boolean => at <= (main.openedAt ?? 0);
  const matching = totals.filter(({ lastReplyId = '' }) => copied.has(lastReplyId));
  return matching.find(isEarlier) ?? matching[0] ?? totals.find(isEarlier);
}

/** `folds` has the main one first. */
export function listUnrecorded(
  folds: readonly [Fold, ...Fold[]],
  transcript: Transcript,
  isFork: boolean,
): Pick<SessionRecord, 'unrecorded' | 'isUnrecordedPartial'> {
  const [main] = folds;
  if (main.clientTotals.length === 0) return {};
  const { ledger, compactionTimes, launchKnownFrom } = main.threads[0];
  const thread = { requests: ledger.requests, compactionTimes, isLaunchKnown: launchKnownFrom !== undefined };
  const requests = listRequests(folds);
  // A subagent can work on after the main thread's last row, until the next run's first prompt.
  const findEnd = ({ at }: DatedTotal): number =>
    Math.max(at + 1, ledger.requests.find((request) => request.at > at)?.sentAt ?? Number.POSITIVE_INFINITY);
  const firstCopiedAt = Math.min(ledger.requests[0]?.at ?? Number.POSITIVE_INFINITY, ...compactionTimes.slice(0, 1));

  const runs = main.clientTotals.map((total, index) => {
    const previous = main.clientTotals[index - 1];
    const isInherited = !previous && isFork && total.startedAt <= firstCopiedAt;
    const continued = previous?.startedAt === total.startedAt ? previous : undefined;
    const before = isInherited ? findParentTotal(main, transcript, total) : continued;
    if (isInherited && !before) return undefined;
    const start = before ? findEnd(before) : total.startedAt <= total.at ? total.startedAt : 0;
    const end = findEnd(total);
    // The clients that do not split their writes also leave an interrupted reply out of their total.
    const countsAborted = total.models.every(({ hasWriteSplit }) => hasWriteSplit);
    const counted = requests.filter(({ isAborted }) => countsAborted || !isAborted);
    const attempt = (from: number): SessionRecord['unrecorded'] =>
      findUnrecorded({ total, before, requests: counted.filter(({ at }) => at >= from && at < end) }, thread);
    // A run that crashed wrote no total, and the next one counts on without its requests.
    return attempt(start) ?? attempt(Math.max(start, total.at - (total.durationMs - (before?.durationMs ?? 0))));
  });
  if (runs.every((run) => !run)) return {};
  const isStillRunning = findEnd(main.clientTotals.at(-1) as DatedTotal) < Number.POSITIVE_INFINITY;
  return {
    unrecorded: runs.flatMap((run) => run ?? []),
    isUnrecordedPartial: isStillRunning || runs.includes(undefined),
  };
}
