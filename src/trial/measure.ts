import { sumFigures } from '../figures/figures.js';
import { KIND_TRAITS } from '../memory/source-kinds.js';
import type { Caller } from '../project/caller.js';
import { openTotals } from '../project/workspace.js';
import type { Copy } from './copies.js';
import type { TrialRun } from './results.js';

type Measures = Pick<TrialRun, 'launchTokens' | 'carriedTokens' | 'costUsd' | 'requests' | 'loadedFiles' | 'fetched'>;

/** Reads a run's figures from its transcript, as `summary` would. Without a transcript they are unknown. */
export function measureSession(caller: Caller, sessionId: string, copy: Copy): Measures {
  const session = openTotals(caller, { wants: (id) => id === sessionId }).totals.find(({ id }) => id === sessionId);
  if (!session)
    return { launchTokens: null, carriedTokens: null, costUsd: null, requests: null, loadedFiles: [], fetched: [] };
  const { memory, extensions, costUsd, isCostPartial, unrecorded, requests } = sumFigures(session.tallies);
  const fetched = [
    ...memory.sources.filter(({ kind }) => KIND_TRAITS[kind].isFetched || kind === 'scoped'),
    ...extensions.sources.filter(({ kind }) => kind === 'body'),
  ];
  const launched = memory.sources.filter(({ kind }) => KIND_TRAITS[kind].isLaunchFile);
  return {
    launchTokens: memory.launchTokens,
    carriedTokens: memory.carriedTokens,
    costUsd: costUsd === null || isCostPartial ? null : costUsd + (unrecorded?.costUsd ?? 0),
    requests,
    loadedFiles: launched.map(({ name }) => copy.findOriginal(name)).sort(),
    fetched: fetched.map(({ name }) => copy.findOriginal(name)).sort(),
  };
}
