// What the main thread's next request will carry.
import type { Thread } from '../src/ledger/fold/state.js';
import { residentLoads } from '../src/ledger/ledger.js';
import type { ResidentLoad } from '../src/ledger/model.js';
import { type LaunchSet, launchSize, listLaunchFiles, WRAPPER_NAME } from '../src/memory/launch-set.js';
import { isExtension, isMemory } from '../src/memory/source-kinds.js';
import { tryStat } from '../src/system/files.js';
import { tokensIn } from '../src/tokens/size.js';
import { type ResidentSource, sumTokens } from './status.js';

/** A step stays on show for this many replies, so that it outlasts a quick run of tool calls. */
const RECENT_STEPS = 5;

const toSource = ({ name, kind, size, cutLines }: ResidentLoad, model: string): ResidentSource => ({
  name,
  kind,
  cutLines,
  tokens: tokensIn(size, model),
});

function listLaunchSources(set: LaunchSet, model: string): ResidentSource[] {
  const files = listLaunchFiles(set).map(
    (file): ResidentSource => ({
      name: file.path,
      kind: file === set.index ? 'index' : 'instructions',
      tokens: tokensIn(file.size, model),
      cutLines: file.cutLines,
    }),
  );
  const framingTokens = tokensIn(launchSize(set, model), model) - sumTokens(files);
  return [...files, { name: WRAPPER_NAME, kind: 'framing', tokens: framingTokens }];
}

/**
 * The hooks report one file at a time, and after /clear only with the next prompt, so the log alone can be a part.
 * It adds only what the disk cannot tell, such as the files of `--add-dir`.
 */
export function predictLaunch(onDisk: LaunchSet, logged: LaunchSet | undefined): LaunchSet | undefined {
  if (!logged && listLaunchFiles(onDisk).length === 0) return undefined;
  const known = new Set(onDisk.files.map(({ path }) => path));
  const others = logged?.files.filter(({ path }) => !known.has(path) && tryStat(path)) ?? [];
  return { ...onDisk, files: [...onDisk.files, ...others] };
}

/** Before the first prompt and just after a compaction, the transcript does not hold launch memory yet. */
function isAwaitingLaunch(thread: Thread | undefined, memory: readonly ResidentLoad[]): boolean {
  const lastRequest = thread?.ledger.requests.at(-1);
  const isUnanswered = !thread || !lastRequest || lastRequest.offset < thread.compactionOffset;
  return isUnanswered && !memory.some((load) => load.placement === 'launch');
}

/** `undefined` when launch memory is not known. */
export function listResidentMemory(
  thread: Thread | undefined,
  model: string,
  readComingLaunch: () => LaunchSet | undefined,
): ResidentSource[] | undefined {
  const memory = thread ? residentLoads(thread.ledger).filter(isMemory) : [];
  const sources = memory.map((load) => toSource(load, model));
  const isAwaiting = isAwaitingLaunch(thread, memory);
  const coming = isAwaiting ? readComingLaunch() : undefined;
  if (coming) return [...sources.filter(({ kind }) => kind !== 'framing'), ...listLaunchSources(coming, model)];
  if (thread?.launchKnownFrom === undefined) return undefined;
  return isAwaiting && thread.compactedLaunch
    ? [...sources, { name: 'launch memory', kind: 'instructions', tokens: tokensIn(thread.compactedLaunch, model) }]
    : sources;
}

export const listResidentExtensions = ({ ledger }: Thread, model: string): ResidentSource[] =>
  residentLoads(ledger)
    .filter(isExtension)
    .map((load) => toSource(load, model));

/** For each of the latest requests, oldest first, the memory that came between it and the next. */
export function listRecentSteps({ ledger }: Thread, model: string): ResidentSource[][] {
  const starts = ledger.requests.slice(-RECENT_STEPS).map(({ offset }) => offset);
  const added = residentLoads(ledger).filter(
    (load) =>
      isMemory(load) && !load.mergedCopies && (load.placement === 'conversation' || load.placement === 'attached'),
  );
  return starts.map((start, at) =>
    added
      .filter(({ offset }) => offset >= start && offset < (starts[at + 1] ?? Number.POSITIVE_INFINITY))
      .map((load) => toSource(load, model)),
  );
}
