import type { SessionTranscripts } from '../claude/transcript/open-transcript.js';
import { allTokens, promptTokens } from '../pricing/usage.js';
import { groupBy, sum } from '../system/statistics.js';
import { listUnrecorded } from './client-runs.js';
import { foldTranscript } from './fold/fold-transcript.js';
import { qualifyId } from './fold/request-ids.js';
import { createFold, createThread, type Fold, type FoldContext, type Thread } from './fold/state.js';
import type { HookEvent } from './hook-events.js';
import { gatherEvidence } from './launches.js';
import { billOpenRequest } from './ledger.js';
import { recordThread, shareOrigins } from './record-thread.js';
import type { SessionRecord, ThreadRecord } from './session.js';

/** A fork's file opens later than the first reply that it copied, by at least the time that a client takes to start. */
const FORK_GAP_MS = 100;

/** Bills the last requests. Where a gateway repeats message ids, even the first request with each gets a longer id. */
function closeFold(fold: Fold): void {
  for (const { ledger } of fold.threads) {
    billOpenRequest(ledger);
    for (const request of fold.reusesIds ? ledger.requests : [])
      if (request.id === request.messageId) request.id = qualifyId(request);
  }
}

function looksForked(main: Fold, events: readonly HookEvent[], id: string): boolean {
  const source = events.find((event) => event.type === 'start')?.source;
  if (source === 'fork' || source === 'startup' || source === 'clear') return source === 'fork';
  const first = main.threads[0].ledger.requests[0];
  return (
    main.hasCopiedRows === true ||
    (main.firstSessionId ?? id) !== id ||
    main.startsCompacted === true ||
    (first !== undefined && (main.openedAt ?? 0) > first.at + FORK_GAP_MS)
  );
}

/** Threads for the subagent requests that survive only as copies in the main transcript. */
function recoverSubagents({ subagentReplies }: Fold, threads: readonly Thread[]): ThreadRecord[] {
  const known = new Set(threads.flatMap(({ ledger }) => ledger.requests.map(({ messageId }) => messageId)));
  const lost = Object.values(subagentReplies).filter(({ request }) => !known.has(request.id));
  return [...groupBy(lost, ({ agentId }) => agentId)].map(([agentId, replies]) => ({
    id: threads.some(({ id }) => id === agentId) ? `${agentId} (rest)` : agentId,
    compactionTimes: [],
    requests: replies.map(({ request }) => request),
    loads: [],
  }));
}

/** Reads a whole session: its main transcript, then each subagent's. Each listing is one load. */
export function recordSession(
  files: SessionTranscripts,
  events: readonly HookEvent[],
  outside: Omit<FoldContext, 'hookEvidence'>,
): SessionRecord {
  const evidence = gatherEvidence(events);
  const context: FoldContext = { ...outside, hookEvidence: () => evidence };
  const main = createFold();
  if (files.main) foldTranscript(main, files.main, context);
  const subagents = files.subagents
    .toSorted((a, b) => a.modifiedAt - b.modifiedAt)
    .map((file) => {
      const fold = createFold(createThread(file.agentId, file.agentType));
      foldTranscript(fold, file, { ...context, parent: main, parentTranscript: files.main });
      return fold;
    });
  subagents.sort((a, b) => (a.lastAt ?? 0) - (b.lastAt ?? 0));

  const folds: [Fold, ...Fold[]] = [main, ...subagents];
  folds.forEach(closeFold);
  const threads = folds.flatMap((fold) => fold.threads);
  const isFork = looksForked(main, events, files.id);
  // A fork's copy of a preserved row has no usage either.
  const withoutInput = threads
    .flatMap(({ ledger }) => ledger.requests)
    .filter(({ usage }) => promptTokens(usage) === 0 && (!isFork || allTokens(usage) > 0));
  const lastTotal = main.clientTotals.at(-1);
  const toolTimes = new Map(
    events.filter((event) => event.type === 'tool').map((event) => [event.toolUseId, event.durationMs]),
  );
  const readings = events
    .filter((event) => event.type === 'quota')
    .map(({ at, fiveHourPercent, sevenDayPercent }) => ({ at, fiveHourPercent, sevenDayPercent }));
  return {
    id: files.id,
    folder: files.folder,
    project: folds.find((fold) => fold.project)?.project ?? '',
    title: main.title,
    clients: [...new Set(folds.flatMap((fold) => fold.clients))],
    createdAt: files.createdAt,
    isFork,
    skippedLines: sum(folds.map((fold) => fold.skippedLines)),
    requestsWithoutUsage: withoutInput.length || undefined,
    clientTokens: lastTotal && sum(lastTotal.models.map(({ usage }) => allTokens(usage))),
    ...(files.main && listUnrecorded(folds, files.main, isFork)),
    quota: readings.filter((_, at) => at === 0 || at === readings.length - 1),
    hasFees: true,
    threads: [
      ...shareOrigins(threads.map((thread) => recordThread(thread, main.threads[0], toolTimes))),
      ...recoverSubagents(main, threads),
    ],
  };
}
