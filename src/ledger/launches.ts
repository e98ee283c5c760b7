// Hooks run concurrently and can be lost or repeated, so a loaded file is tied to a start by order and reason, never by time.
import type { LaunchSet } from '../memory/launch-set.js';
import type { HookEvent, LoadedEvent, Logged } from './hook-events.js';

/** One start of the client, or one compaction, with the files that it loaded. */
export interface Launch extends LaunchSet {
  /** `undefined` while only its files have been logged. */
  source?: string;
  at: number;
  agent?: string;
}

export interface HookEvidence {
  launches: Launch[];
  lazyFiles: Logged<LoadedEvent>[];
}

/** The hooks for one launch's files all run within this time. */
const BURST_MS = 1000;

const isCompaction = (launch: Launch | undefined): boolean => launch?.source === 'compact';

const isLazy = (event: LoadedEvent): boolean =>
  event.trigger !== undefined || event.reason === 'nested_traversal' || event.reason === 'path_glob_match';

export function gatherEvidence(events: readonly HookEvent[]): HookEvidence {
  const launches: Launch[] = [];
  let current: Launch | undefined;
  let hasStart = false;
  let lastFile: { launch: Launch; at: number } | undefined;
  const open = (at: number, source?: string): Launch => {
    const { index, hasAutoMemory = false, agentIndexes = [] } = launches.at(-1) ?? {};
    const launch: Launch = { evidence: 'hook', source, at, files: [], index, hasAutoMemory, agentIndexes };
    launches.push(launch);
    hasStart = false;
    return launch;
  };

  for (const event of events) {
    if (event.type === 'end') current = undefined;
    if (event.type === 'start') {
      const { source, agent, index, hasAutoMemory, agentIndexes } = event;
      const isAwaited = !hasStart && isCompaction(current) === (source === 'compact');
      const isRepeat =
        current?.source === source &&
        (current.files.length === 0 || source === 'startup' || source === 'clear' || source === 'fork');
      if (!current || !(isAwaited || isRepeat)) current = open(event.at);
      Object.assign(current, { source, agent, index, hasAutoMemory, agentIndexes });
      hasStart = true;
    }
    if (event.type !== 'loaded' || isLazy(event) || event.agentId) continue;
    const { path, size, hash, names } = event;
    const lacksFile = ({ files }: Launch): boolean => !files.some((file) => file.path === path);
    // A compaction that follows a prompt at once can be logged before the last of that prompt's files.
    const isOvertaken = isCompaction(current) && current?.files.length === 0;
    if (isOvertaken && lastFile && event.at - lastFile.at < BURST_MS && lacksFile(lastFile.launch)) {
      lastFile.launch.files.push({ path, size, hash, names });
      continue;
    }
    if (event.reason === 'compact' && !isCompaction(current)) current = open(event.at, 'compact');
    if (!current || (event.reason === 'session_start' && isCompaction(current))) current = open(event.at);
    if (lacksFile(current)) current.files.push({ path, size, hash, names });
    lastFile = { launch: current, at: event.at };
  }

  // A launch that logged no file at all has lost its events, or has not been prompted yet.
  for (const [at, launch] of launches.entries()) {
    if (launch.files.length === 0) launch.files = launches[at - 1]?.files ?? [];
  }
  return { launches, lazyFiles: events.filter((event) => event.type === 'loaded').filter(isLazy) };
}

/** The start of the client that made a request. */
export const findStart = (launches: readonly Launch[], requestAt: number): Launch | undefined =>
  launches.findLast((launch) => !isCompaction(launch) && launch.at <= requestAt);

/**
 * The launch in force for a request of the main thread. A start precedes every request of its run, so its time
 * can be trusted; within the run, the nth compaction in the log is the nth in the transcript.
 */
export function launchFor(
  launches: readonly Launch[],
  requestAt: number,
  compactionTimes: readonly number[],
): Launch | undefined {
  const start = findStart(launches, requestAt) ?? launches[0];
  if (!start) return undefined;
  const startIndex = launches.indexOf(start);
  const isFromTheBeginning =
    startIndex === 0 && start.source !== 'resume' && start.source !== 'fork' && !isCompaction(start);
  const compactions = compactionTimes.filter((at) => isFromTheBeginning || at > start.at).length;
  let index = startIndex;
  while (index - startIndex < compactions && isCompaction(launches[index + 1])) index++;
  const launch = launches[index] as Launch;
  // Files sized at a later resume are only an estimate for what came before it.
  return !isFromTheBeginning && start.source !== 'fork' && requestAt < start.at
    ? { ...launch, evidence: 'disk' }
    : launch;
}
