import { readCachedConfig } from '../hooks/cached-config.js';
import type { LoadDeferred } from '../hooks/load-deferred.js';
import { findSessionFiles } from '../src/claude/transcript/session-files.js';
import { isCaptureFolder } from '../src/config/config.js';
import { readEventLog } from '../src/history/hook-log.js';
import type { FoldContext } from '../src/ledger/fold/state.js';
import { gatherEvidence } from '../src/ledger/launches.js';
import { computeCostShare, type Spend } from '../src/ledger/spend.js';
import type { LaunchSet } from '../src/memory/launch-set.js';
import { createPriceList, parseTariffModel } from '../src/pricing/look-up.js';
import { DEFAULT_MODEL } from '../src/pricing/model-id.js';
import { addUsage, cacheHitRate, noUsage, promptTokens, type Usage } from '../src/pricing/usage.js';
import { asFields, asString, type Fields } from '../src/system/json.js';
import { eventLogPath, type Locations } from '../src/system/locations.js';
import { memoize } from '../src/system/memoize.js';
import { readExactCounts, stampExactCounts } from '../src/tokens/exact-counts.js';
import { readCacheState } from './cache-state.js';
import { type LiveSession, readLiveSession } from './checkpoint/live-session.js';
import { logQuota } from './quota.js';
import { listRecentSteps, listResidentExtensions, listResidentMemory, predictLaunch } from './resident.js';
import type { Status } from './status.js';

/** The client cancels a running status line at its next update, which would lose the work. */
const TIME_BUDGET_MS = 600;
/** The heap grows with the rows of one run, so a fast machine must stop too. Node itself takes about 40 MB. */
const MEMORY_BUDGET_BYTES = 13 * 1024 * 1024;

const sumUsage = (spend: Spend, part: 'usage' | 'memory'): Usage =>
  spend.reduce((sum, entry) => addUsage(sum, entry[part]), noUsage());

function computeTotals(live: LiveSession, status: Status, isCapture: boolean): Partial<Status> {
  const spend = isCapture ? live.spend.map((entry) => ({ ...entry, memory: entry.usage })) : live.spend;
  const usage = sumUsage(spend, 'usage');
  const hitRate = { cacheHitRate: cacheHitRate(usage) };
  // A gateway may report no input tokens, and memory's part of them is then unknown.
  if ((live.main.launchKnownFrom === undefined && !isCapture) || promptTokens(usage) === 0) return hitRate;
  return {
    ...hitRate,
    costShare: computeCostShare(spend, createPriceList(status.config)),
    carriedTokens: Math.round(promptTokens(sumUsage(spend, 'memory'))),
  };
}

function createContext(where: Locations, sessionId: string, status: Status, loadDeferred: LoadDeferred): FoldContext {
  const stopAt = Date.now() + TIME_BUDGET_MS;
  const maxBytes = process.memoryUsage.rss() + MEMORY_BUDGET_BYTES;
  return {
    home: where.home,
    exact: readExactCounts(where),
    rulesFor: () => status.config.rules,
    hookEvidence: memoize<void, ReturnType<FoldContext['hookEvidence']>>(() =>
      gatherEvidence(readEventLog(eventLogPath(where, sessionId)).events),
    ),
    launchOnDisk: memoize((folder: string) => loadDeferred().launchOnDisk(where, folder)),
    shouldStop: () => Date.now() > stopAt || process.memoryUsage.rss() > maxBytes,
  };
}

export function readStatus(input: Fields, where: Locations, loadDeferred: LoadDeferred): Status {
  const project = asString(asFields(input.workspace).project_dir) ?? asString(input.cwd) ?? where.home;
  const { config, isValid } = readCachedConfig(where, project, loadDeferred);
  const transcript = asString(input.transcript_path);
  const files = transcript ? findSessionFiles(transcript) : undefined;
  const sessionId = asString(input.session_id) ?? files?.id;
  const status: Status = { config, hasConfigError: !isValid };
  if (sessionId === undefined) return status;
  logQuota(where, sessionId, input.rate_limits);

  const stamp = JSON.stringify([config.rules, stampExactCounts(where)]);
  const context = createContext(where, sessionId, status, loadDeferred);
  const live = files?.main && readLiveSession(where, { ...files, id: sessionId, main: files.main }, stamp, context);
  if (live?.progress !== undefined) return { ...status, progress: live.progress };

  const lastRequest = live?.main.ledger.requests.at(-1);
  const model =
    (lastRequest && parseTariffModel(lastRequest.tariff)) ?? asString(asFields(input.model).id) ?? DEFAULT_MODEL;
  const readComingLaunch = (): LaunchSet | undefined => {
    try {
      return predictLaunch(loadDeferred().readComingLaunch(where, project), context.hookEvidence().launches.at(-1));
    } catch {
      // Memory is then unknown, and `scan` names the cause.
      return undefined;
    }
  };
  return {
    ...status,
    resident: listResidentMemory(live?.main, model, readComingLaunch),
    isAtStart: !lastRequest,
    isBeforeHooks: !files?.main && loadDeferred().hasOtherStartHooks(where, project),
    cache: readCacheState(asFields(input.prompt_cache), live?.main, createPriceList(config), Date.now()),
    ...(live && {
      ...computeTotals(live, status, isCaptureFolder(config, project)),
      extensions: listResidentExtensions(live.main, model),
      recentSteps: listRecentSteps(live.main, model),
      isFromDisk: live.main.ledger.resident.some((load) => load.evidence === 'disk'),
      skippedLines: live.skippedLines,
      hasReadOn: live.hasReadOn,
    }),
  };
}
