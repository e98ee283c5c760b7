// What a report's figures leave out or only estimate.
import { allTokens } from '../pricing/usage.js';
import { formatTokens, plural } from '../text/numbers.js';
import { isLaunchKnown, type Session } from './selection.js';
import { sum } from './statistics.js';
import type { Tally } from './tally.js';

const CAPTURE_PLUGIN = /claude[-_]mem|worker-service/;

function unrecordedRequests(sessions: readonly Session[]): string | undefined {
  const compactions = sum(
    sessions.flatMap(({ record, counts }) =>
      record.threads.map(
        ({ compactionTimes, requests }) =>
          compactionTimes.filter((at) => {
            const before = requests.findLast((request) => request.at <= at);
            return before && counts(before);
          }).length,
      ),
    ),
  );
  const unrecordedTokens = sum(
    sessions.map(({ record, counts }) => {
      const requests =
        record.clientTokens === undefined || record.isFork ? [] : record.threads.flatMap((thread) => thread.requests);
      return requests.length > 0 && requests.every(counts)
        ? Math.max(0, (record.clientTokens ?? 0) - sum(requests.map(({ usage }) => allTokens(usage))))
        : 0;
    }),
  );
  const parts = [
    compactions > 0 && `those of ${plural(compactions, 'compaction')}, which carry all memory`,
    unrecordedTokens > 0 && `Claude Code's own totals are ${formatTokens(unrecordedTokens)} tokens higher`,
  ].filter(Boolean);
  return parts.length > 0
    ? `Requests that the transcripts do not record are not counted: ${parts.join('; ')}.`
    : undefined;
}

export function caveatsOf(
  sessions: readonly Session[],
  tallies: readonly Tally[],
  hasCapturePlugin: boolean,
): string[] {
  const unpriced = [...new Set(tallies.flatMap((tally) => tally.unpricedModels))];
  const unknown = sessions.filter((session) => !isLaunchKnown(session) && !session.isCapture).length;
  const estimated = sessions.filter(({ main }) => main.loads.some((load) => load.evidence === 'disk')).length;
  const damaged = sessions.filter(({ record }) => record.skippedLines > 0).map(({ record }) => record);
  const isCapturing =
    hasCapturePlugin ||
    tallies.some((tally) =>
      [...tally.sources.values()].some(
        ({ name, kind }) => (kind === 'hook' || kind === 'mcp') && CAPTURE_PLUGIN.test(name),
      ),
    );
  return [
    unpriced.length > 0 &&
      `No price for ${unpriced.join(', ')}: its tokens are counted but costs are partial. Add it under "prices" in config.json.`,
    unknown > 0 &&
      `Launch memory is not recorded by this client in ${plural(unknown, 'session')}, so it shows as unknown. "memtoll install" records it from now on.`,
    estimated > 0 &&
      `Launch memory in ${plural(estimated, 'session')} is an estimate from the files on disk, because the client did not record it.`,
    damaged.length > 0 &&
      `Skipped ${plural(sum(damaged.map((record) => record.skippedLines)), 'damaged or oversized line')} in ${damaged.length > 3 ? plural(damaged.length, 'session') : `session ${damaged.map((record) => record.id).join(', ')}`}. A line must be UTF-8 JSON of at most 64 MiB.`,
    unrecordedRequests(sessions),
    isCapturing &&
      'A capture plugin such as claude-mem is active. Its own model calls leave no transcript and are not counted.',
  ].filter((caveat) => typeof caveat === 'string');
}
