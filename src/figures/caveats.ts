// What a report's figures leave out or only estimate.
import type { Unsized } from '../ledger/model.js';
import { isMemory } from '../memory/source-kinds.js';
import { allTokens, promptTokens } from '../pricing/usage.js';
import { formatTokens, plural } from '../system/format-numbers.js';
import { groupBy, sum } from '../system/statistics.js';
import { isLaunchKnown, type Session } from './selection.js';
import type { Tally } from './tally.js';

const UNSIZED_NOTES: Record<Unsized['cause'], string> = {
  schemas: "an older client did not record MCP servers' tool schemas",
  body: 'an older client did not record the text of a custom agent or an output style',
  mixedOutput: 'a command printed a memory file mixed with other output',
  subagent: 'an older client did not record what hooks and MCP servers added to subagents',
};

export interface Gaps {
  compactions: number;
  unrecordedTokens: number;
  isLaunchUnknown: boolean;
  isEstimated: boolean;
  skippedLines: number;
  hasSilentSubagents: boolean;
  unsizedCauses: Unsized['cause'][];
}

/** What is known of a session's requests without a row, when their usage is not. */
function guessUnrecorded({ record, counts }: Session): Pick<Gaps, 'compactions' | 'unrecordedTokens'> {
  if (record.unrecorded) return { compactions: 0, unrecordedTokens: 0 };
  const compactions = record.threads.flatMap(({ compactionTimes, requests }) =>
    compactionTimes.flatMap((at) => requests.findLast((request) => request.at <= at) ?? []),
  );
  const { clientTokens, isFork } = record;
  const requests = clientTokens === undefined || isFork ? [] : record.threads.flatMap((thread) => thread.requests);
  const isComparable = requests.length > 0 && requests.every(counts);
  const recordedTokens = sum(requests.map(({ usage }) => allTokens(usage)));
  return {
    compactions: compactions.filter(counts).length,
    unrecordedTokens: isComparable ? Math.max(0, (clientTokens ?? 0) - recordedTokens) : 0,
  };
}

/** No request of the session reported its input. Installing the hooks would not make its memory known. */
const lacksAllUsage = ({ main }: Session): boolean => main.requests.every(({ usage }) => promptTokens(usage) === 0);

/** A client that records neither launch files nor its system prompt also omits what it attaches to a subagent. */
function hasSilentSubagents({ record, main, counts }: Session): boolean {
  const isNewerClient = main.loads.some(
    ({ evidence, reason }) => evidence === 'transcript' && (reason === 'launch' || reason === 'systemPrompt'),
  );
  const subagents = record.threads.slice(1).filter(({ requests }) => requests.some(counts));
  return !isNewerClient && subagents.some(({ loads }) => !loads.some(({ kind }) => kind === 'listing'));
}

export const findGaps = (session: Session): Gaps => ({
  ...guessUnrecorded(session),
  isLaunchUnknown: !isLaunchKnown(session) && !session.isCapture && !lacksAllUsage(session),
  isEstimated: session.main.loads.some((load) => load.evidence === 'disk' && isMemory(load)),
  skippedLines: session.record.skippedLines,
  hasSilentSubagents: hasSilentSubagents(session),
  unsizedCauses: [...new Set(session.record.threads.flatMap(({ unsized = [] }) => unsized.map(({ cause }) => cause)))],
});

function describeUncounted(gaps: readonly Gaps[]): string | undefined {
  const compactions = sum(gaps.map((each) => each.compactions));
  const unrecordedTokens = sum(gaps.map((each) => each.unrecordedTokens));
  const parts = [
    compactions > 0 &&
      `${plural(compactions, 'compaction')}, which ${compactions === 1 ? 'carries' : 'carry'} all memory`,
    unrecordedTokens > 0 && `Claude Code's own totals are ${formatTokens(unrecordedTokens)} tokens higher`,
  ].filter(Boolean);
  return parts.length > 0 ? `Unrecorded requests are not counted here: ${parts.join('; ')}.` : undefined;
}

const describeUnsized = (gaps: readonly Gaps[]): string[] =>
  [
    ...groupBy(
      gaps.flatMap((each) => each.unsizedCauses),
      (cause) => cause,
    ),
  ].map(([cause, { length }]) => `In ${plural(length, 'session')}, ${UNSIZED_NOTES[cause]}. That text is not counted.`);

export function listCaveats(sessions: readonly { id: string; tallies: Tally[]; gaps: Gaps }[]): string[] {
  const tallies = sessions.flatMap((session) => session.tallies);
  const unpriced = [...new Set(tallies.flatMap((tally) => tally.unpricedModels))];
  const unknown = sessions.filter(({ gaps }) => gaps.isLaunchUnknown).length;
  const estimated = sessions.filter(({ gaps }) => gaps.isEstimated).length;
  const silent = sessions.filter(({ gaps }) => gaps.hasSilentSubagents).length;
  const damaged = sessions.filter(({ gaps }) => gaps.skippedLines > 0);
  const unmetered = sum(tallies.map((tally) => tally.unmeteredRequests));
  return [
    unpriced.length > 0 &&
      `No price for ${unpriced.join(', ')}: its tokens are counted but costs are partial. Add it under "prices" in config.json.`,
    unmetered > 0 &&
      `${plural(unmetered, 'request')} reported no input tokens, as some gateways do. The cost of their input is unknown, and left out.`,
    unknown > 0 &&
      `Launch memory (CLAUDE.md and the like) was not recorded by this client in ${plural(unknown, 'session')}, so it is counted under "Claude Code itself". ? marks what is unknown and ≥ what is too low. "memtoll install" records it from now on.`,
    estimated > 0 &&
      `Launch memory in ${plural(estimated, 'session')} is an estimate from the files on disk, because the client did not record it.`,
    damaged.length > 0 &&
      `Skipped ${plural(sum(damaged.map(({ gaps }) => gaps.skippedLines)), 'damaged or oversized line')} in ${damaged.length > 3 ? plural(damaged.length, 'session') : `session ${damaged.map(({ id }) => id).join(', ')}`}. A line must be UTF-8 JSON of at most 64 MiB.`,
    silent > 0 &&
      `In ${plural(silent, 'session')}, an older client did not record hook text or listings inside subagents. They are not counted.`,
    ...describeUnsized(sessions.map(({ gaps }) => gaps)),
    describeUncounted(sessions.map(({ gaps }) => gaps)),
  ].filter((caveat) => typeof caveat === 'string');
}
