// Launch memory on clients that leave it out of the transcript: from the hook log, else from today's disk.

import {
  AGENT_INSTRUCTIONS_SIZE,
  AGENT_MEMORY_NAME,
  AUTO_MEMORY_NAME,
  autoMemoryInstructionsSize,
  type LaunchSet,
  launchSize,
  listLaunchFiles,
  WRAPPER_NAME,
  wrapperSize,
} from '../../memory/launch-set.js';
import { parseTariffModel } from '../../pricing/look-up.js';
import { promptTokens } from '../../pricing/usage.js';
import { hashText } from '../../system/hash.js';
import { parentFolder } from '../../system/paths.js';
import { tokensIn } from '../../tokens/size.js';
import { findStart, launchFor } from '../launches.js';
import { lastRequestIndex, removeLoads } from '../ledger.js';
import type { BilledRequest, ResidentLoad } from '../model.js';
import type { Reason } from '../reasons.js';
import { findAgentIndex, hasMainPrompt, placeAgentIndex } from './agent-memory.js';
import { noteFile, noteLoad } from './loads.js';
import { followLoggedStart } from './logged-start.js';
import { noteIndexFolder } from './recorded-launch.js';
import { type FoldContext, getMainFold, getProject, MAIN_THREAD, type Step, type Thread } from './state.js';

const AGENTS_WITHOUT_MEMORY = new Set(['Explore', 'Plan']);

const hashLaunch = (set: LaunchSet, model: string): string =>
  hashText(
    [
      set.evidence,
      launchSize(set, model),
      ...listLaunchFiles(set)
        .map((file) => file.path + file.hash)
        .sort(),
    ].join(),
  );

// Asked on every request, and the answer changes only with the launch or the model.
const hashes = new WeakMap<LaunchSet, [model: string, hash: string]>();
function hashLaunchOnce(set: LaunchSet, model: string): string {
  if (hashes.get(set)?.[0] !== model) hashes.set(set, [model, hashLaunch(set, model)]);
  return hashes.get(set)?.[1] as string;
}

function findLoggedLaunch(thread: Thread, context: FoldContext, at: number): LaunchSet | undefined {
  const { launches } = context.hookEvidence();
  const set =
    thread.id === MAIN_THREAD
      ? launchFor(launches, at, thread.compactionTimes.slice(0, thread.compactionsBeforeTurn))
      : (launches.findLast((launch) => launch.at <= at) ?? launches[0]);
  return thread.recordsSystemPrompt && set && listLaunchFiles(set).length === 0 ? undefined : set;
}

/** Hook events can be logged after the reply that carried their file, when that reply has been billed without them. */
export function hasMissedEvents(thread: Thread, context: FoldContext): boolean {
  const request = thread.ledger.requests.at(-1);
  if (!request || thread.recordsLaunchSince !== undefined || thread.launchHash === undefined) return false;
  const set = findLoggedLaunch(thread, context, request.at);
  return set !== undefined && hashLaunch(set, parseTariffModel(request.tariff)) !== thread.launchHash;
}

function estimateLaunch(step: Step, request: BilledRequest): LaunchSet | undefined {
  if (step.thread.recordsSystemPrompt || step.thread.recordsContext) return undefined;
  const set = step.context.launchOnDisk(getProject(step));
  const model = parseTariffModel(request.tariff);
  // Files that the prompt was too small to hold were not these files.
  return set && tokensIn(launchSize(set, model), model) <= promptTokens(request.firstCall ?? request.usage)
    ? set
    : undefined;
}

function noteLaunch(step: Step, set: LaunchSet, model: string): void {
  const { thread } = step;
  const isStandIn = (load: ResidentLoad): boolean =>
    load.evidence !== 'transcript' && (load.placement === 'launch' || load.placement === 'system');
  // A resume replaces the files in place, so the new ones lie in the prefix that the old ones did.
  const replaced = removeLoads(thread.ledger, isStandIn);
  const { prefixEnd, prefixEnds, at = step.at } = replaced.find((load) => load.placement === 'launch') ?? {};

  const hasRestarted = (findStart(step.context.hookEvidence().launches, step.at)?.at ?? at) > at;
  const reason: Reason = hasRestarted
    ? 'replacedOnResume'
    : thread.compactionTimes.length > 0
      ? 'afterCompaction'
      : 'launch';
  const shared = { evidence: set.evidence, offset: -1, reason };
  const place = { ...shared, placement: 'launch' as const, prefixEnd };
  // Each load updates its own copy.
  const launch = (): typeof place & Pick<ResidentLoad, 'prefixEnds'> => ({
    ...place,
    prefixEnds: prefixEnds && { ...prefixEnds },
  });
  for (const file of listLaunchFiles(set))
    noteFile(step, file, { ...launch(), kind: file === set.index ? 'index' : 'instructions' });
  if (set.index) noteIndexFolder(step, parentFolder(set.index.path));
  const paths = listLaunchFiles(set).map((file) => file.path);
  if (paths.length > 0) noteLoad(step, { ...launch(), name: WRAPPER_NAME, kind: 'framing', size: wrapperSize(paths) });
  if (thread.recordsSystemPrompt || !set.hasAutoMemory) return;

  const ownIndex = findAgentIndex(thread, set);
  // The prompt of an agent that a session runs as takes the place of Claude Code's own.
  if (ownIndex || (hasMainPrompt(thread) && !thread.mainAgent)) {
    noteLoad(step, {
      ...shared,
      placement: 'system',
      reason: 'systemPrompt',
      name: ownIndex ? AGENT_MEMORY_NAME : AUTO_MEMORY_NAME,
      kind: 'framing',
      size: ownIndex ? AGENT_INSTRUCTIONS_SIZE : autoMemoryInstructionsSize(model),
    });
  }
}

export const isLaunchRecorded = (step: Step): boolean =>
  step.thread.recordsLaunchSince !== undefined ||
  (getMainFold(step).threads[0].recordsLaunchSince ?? Number.POSITIVE_INFINITY) <= step.at;

/** Makes launch memory resident for the request that has just opened. */
export function supplyLaunch(step: Step, request: BilledRequest): void {
  const { thread } = step;
  const isFirstLook = thread.launchHash === undefined;
  if (isLaunchRecorded(step) || AGENTS_WITHOUT_MEMORY.has(thread.agentType ?? '')) return;
  if (!isFirstLook && thread.id !== MAIN_THREAD) return;
  followLoggedStart(step);

  const set =
    findLoggedLaunch(thread, step.context, request.at) ?? (isFirstLook ? estimateLaunch(step, request) : undefined);
  thread.launchHash ??= '';
  const model = parseTariffModel(request.tariff);
  if (!set) return;
  if (hashLaunchOnce(set, model) !== thread.launchHash) {
    thread.launchHash = hashLaunchOnce(set, model);
    thread.launchKnownFrom ??= lastRequestIndex(thread.ledger);
    noteLaunch(step, set, model);
  }
  placeAgentIndex(step, set);
}
