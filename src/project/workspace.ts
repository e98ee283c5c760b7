// How commands get at the user's sessions.

import { join } from 'node:path';
import type { Config } from '../config/config.js';
import { readConfig } from '../config/read-config.js';
import { type Session, selectSessions } from '../figures/selection.js';
import { type History, type HistoryQuery, loadHistory } from '../history/history.js';
import { isTrial } from '../history/trials.js';
import { createPriceList, type PriceList, parseTariffModel } from '../pricing/look-up.js';
import { DEFAULT_MODEL } from '../pricing/model-id.js';
import { windowTokens } from '../pricing/window.js';
import { MemtollError } from '../system/errors.js';
import { tryStat } from '../system/files.js';
import { ALL_TIME, type Period } from '../system/time.js';
import { type HistoryTotals, loadTotals } from './cached-totals.js';
import type { Caller } from './caller.js';
import { chooseProject } from './choose-project.js';
import { requireDeferred } from './deferred.js';

export interface Workspace extends History {
  config: Config;
  prices: PriceList;
  sessions: Session[];
}

export interface WorkspaceQuery extends Pick<HistoryQuery, 'baselineAt' | 'wants'> {
  period?: Period;
  /** A folder, or a project's name. */
  project?: string;
}

const prepareQuery = (caller: Caller, { period, baselineAt, wants }: WorkspaceQuery): HistoryQuery => ({
  since: period?.since,
  baselineAt,
  wants,
  launchOnDisk: (account, project) => tryStat(project) && requireDeferred(caller).launchOnDisk(account, project),
  workerScript: join(caller.shippedFolder, '..', 'worker.js'),
  onProgress: caller.onProgress,
});

/** For the summary, which needs no single request. */
export function openTotals(caller: Caller, query: WorkspaceQuery): HistoryTotals {
  const config = readConfig(caller.where);
  const history = loadTotals(caller.where, prepareQuery(caller, query), query.period ?? ALL_TIME, config);
  if (history.hasBacklog) caller.leaveForLater?.();
  if (query.project === undefined) return history;
  return { ...history, totals: history.totals.filter(chooseProject(caller, query.project).includes) };
}

/** Trial sessions are left out, unless sessions are asked for by id. */
export function openHistory(caller: Caller, query: WorkspaceQuery): History {
  const history = loadHistory(caller.where, prepareQuery(caller, query));
  if (history.hasBacklog) caller.leaveForLater?.();
  return query.wants ? history : { ...history, records: history.records.filter((record) => !isTrial(record)) };
}

/** The config is the user's alone: each session has been read with its own project's. */
export function openWorkspace(caller: Caller, query: WorkspaceQuery = {}): Workspace {
  const config = readConfig(caller.where);
  const history = openHistory(caller, query);
  const wants = query.project === undefined ? undefined : chooseProject(caller, query.project).includes;
  const sessions = selectSessions(history.records, { period: query.period, wants });
  return { ...history, config, prices: createPriceList(config), sessions };
}

/** Replies name the bare model, so its large window shows only in how it was asked for. */
export function latestModel(sessions: readonly Session[]): string {
  const { requests, askedModel } = sessions.at(-1)?.main ?? {};
  const model = parseTariffModel(requests?.at(-1)?.tariff ?? DEFAULT_MODEL);
  return askedModel && windowTokens(askedModel) > windowTokens(model) ? `${model}[1m]` : model;
}

export function findSession(sessions: readonly Session[], prefix: string): Session {
  const exact = sessions.filter(({ record }) => record.id === prefix);
  const matches =
    exact.length > 0
      ? exact.slice(0, 1)
      : sessions.filter(({ record }) => record.id.toLowerCase().startsWith(prefix.toLowerCase()));
  if (matches.length === 1) return matches[0] as Session;
  if (matches.length === 0)
    throw new MemtollError(
      `No session with requests starts with "${prefix}". "memtoll summary --all --by session" lists them.`,
    );
  const examples = matches
    .slice(0, 5)
    .map(({ record }) => record.id)
    .join(', ');
  throw new MemtollError(`"${prefix}" starts ${matches.length} sessions (${examples}). Type more of the id.`);
}

export function readFileAge(path: string): number | undefined {
  const stats = tryStat(path);
  return stats?.isFile() ? Date.now() - stats.mtimeMs : undefined;
}
