// Joins two readings of one thread. Each request is taken, with the loads it carried, from the reading that knows it best.
import type { Load, Request, Run } from '../ledger/model.js';
import { REASON_TRAITS } from '../ledger/reasons.js';
import type { ThreadRecord } from '../ledger/session.js';
import { EVIDENCE } from '../memory/source-kinds.js';
import { largestUsage } from '../pricing/usage.js';
import { groupBy } from '../system/statistics.js';
import { listRequests } from './request-ids.js';

/** One request as one reading has it. */
interface Version {
  thread: ThreadRecord;
  index: number;
  request: Request;
  loadCount: number;
  /** How well its launch memory is known. Lower is better. */
  evidenceRank: number;
}

const NO_EVIDENCE = EVIDENCE.length;
const listIndexes = ([first, length]: Run): number[] => Array.from({ length }, (_, step) => first + step);
const isLaunchKnown = (thread: ThreadRecord, index: number): boolean => index >= (thread.launchKnownFrom ?? Infinity);

function listVersions(thread: ThreadRecord): Version[] {
  const versions = thread.requests.map((request, index): Version => {
    const evidenceRank = isLaunchKnown(thread, index) ? EVIDENCE.indexOf('disk') : NO_EVIDENCE;
    return { thread, index, request, loadCount: 0, evidenceRank };
  });
  for (const { kind, reason, evidence, runs, mergedCopies = 1 } of thread.loads) {
    const isLaunchFile = (kind === 'instructions' || kind === 'index') && !REASON_TRAITS[reason]?.isExcerpt;
    const rank = isLaunchFile ? EVIDENCE.indexOf(evidence) : NO_EVIDENCE;
    for (const version of runs.flatMap(([first, length]) => versions.slice(first, first + length))) {
      version.loadCount += mergedCopies;
      version.evidenceRank = Math.min(version.evidenceRank, rank);
    }
  }
  return versions;
}

function chooseVersion(kept: Version, fresh: Version, isTrusted: boolean): Version {
  if (isTrusted && fresh.evidenceRank <= kept.evidenceRank) return fresh;
  const knowsMore = (kept.evidenceRank - fresh.evidenceRank || fresh.loadCount - kept.loadCount) > 0;
  const best = knowsMore ? fresh : kept;
  return { ...best, request: { ...best.request, usage: largestUsage(kept.request.usage, fresh.request.usage) } };
}

function joinRuns(runs: readonly Run[]): Run[] {
  const joined: Run[] = [];
  for (const [first, length, billing] of runs.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last?.[2] === billing && last[0] + last[1] === first) last[1] += length;
    else joined.push([first, length, billing]);
  }
  return joined;
}

/** The part of a reading that belongs to the requests chosen from it, numbered as in `chosen`. */
function takeChosenPart(
  thread: ThreadRecord,
  chosen: readonly Version[],
): Required<Pick<ThreadRecord, 'loads' | 'uses'>> {
  const places = new Map(
    chosen.flatMap((version, place) => (version.thread === thread ? [[version.index, place]] : [])),
  );
  const uses = (thread.uses ?? []).flatMap((use) => {
    const request = places.get(use.request);
    return request === undefined ? [] : [{ ...use, request }];
  });
  const loads = thread.loads.flatMap((load): Load[] => {
    const runs = load.runs.flatMap((run) =>
      listIndexes(run).flatMap((index): Run[] => {
        const place = places.get(index);
        return place === undefined ? [] : [[place, 1, run[2]]];
      }),
    );
    const writer = places.get(load.output?.[0] ?? -1);
    const output: Load['output'] = load.output && writer !== undefined ? [writer, load.output[1]] : undefined;
    const awaitsRequest = load.runs.length === 0 && chosen.at(-1)?.thread === thread;
    return runs.length > 0 || output || awaitsRequest ? [{ ...load, runs: joinRuns(runs), output }] : [];
  });
  return { loads, uses };
}

const identifyLoad = ({ kind, name, evidence, at, size }: Load): string => [kind, name, evidence, at, size].join('\n');

/** A load that both readings hold stays one load. */
function joinLoads(kept: readonly Load[], fresh: readonly Load[]): Load[] {
  const unmatched = groupBy(fresh, identifyLoad);
  const joined = kept.map((load): Load => {
    const twin = unmatched.get(identifyLoad(load))?.shift();
    return twin ? { ...twin, runs: joinRuns([...load.runs, ...twin.runs]), output: load.output ?? twin.output } : load;
  });
  const findFirstRequest = (load: Load): number => load.runs[0]?.[0] ?? Number.MAX_SAFE_INTEGER;
  return [...joined, ...[...unmatched.values()].flat()].sort((a, b) => findFirstRequest(a) - findFirstRequest(b));
}

/** Only a trusted reading may take a load away from a request. */
export function mergeThreads(kept: ThreadRecord, fresh: ThreadRecord, isTrusted: boolean): ThreadRecord {
  const freshIds = new Set(fresh.requests.map(({ id }) => id));
  const keptVersions = new Map(listVersions(kept).map((version) => [version.request.id, version]));
  const lost = listRequests({ threads: [kept] }).flatMap(({ id }) => (!freshIds.has(id) && keptVersions.get(id)) || []);
  const reread = listVersions(fresh).map((version) => {
    const earlier = keptVersions.get(version.request.id);
    return earlier ? chooseVersion(earlier, version, isTrusted) : version;
  });
  const chosen = lost.length === 0 ? reread : [...lost, ...reread].sort((a, b) => a.request.at - b.request.at);
  const requests = chosen.map(({ request }) => request);
  if (chosen.every(({ thread }) => thread === fresh)) return { ...fresh, requests };

  const [before, after] = [takeChosenPart(kept, chosen), takeChosenPart(fresh, chosen)];
  const firstKnown = chosen.findIndex(({ thread, index }) => isLaunchKnown(thread, index));
  return {
    ...fillGaps(fresh, kept),
    requests,
    launchKnownFrom: firstKnown === -1 ? undefined : firstKnown,
    firstPromptAt: kept.firstPromptAt ?? fresh.firstPromptAt,
    // It is what the loads of the first request leave, so it goes with the reading that those came from.
    unitemised: chosen[0]?.thread.unitemised,
    compactionTimes: [...new Set([...kept.compactionTimes, ...fresh.compactionTimes])].sort((a, b) => a - b),
    loads: joinLoads(before.loads, after.loads),
    uses: [...before.uses, ...after.uses],
  };
}

/** The fields of `preferred`, and those of `other` where it has none. */
export const fillGaps = <Value extends object>(preferred: Value, other: Value): Value => ({
  ...other,
  ...Object.fromEntries(Object.entries(preferred).filter(([, value]) => value !== undefined)),
});
