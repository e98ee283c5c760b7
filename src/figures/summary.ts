import { PRICES_AS_OF } from '../pricing/table.js';
import { groupBy } from '../system/statistics.js';
import { findCheaperLifetime } from './cache-tally.js';
import { listCaveats } from './caveats.js';
import { type Figures, sumFigures } from './figures.js';
import type { FourCosts } from './four-costs.js';
import type { SessionTotals } from './session-totals.js';
import { makeSourceKey } from './source-tally.js';
import type { Tally } from './tally.js';
import { measureWeekChanges, type Sighting } from './week-change.js';

export interface SessionFigures extends Figures {
  id: string;
  project: string;
  startedAt: string;
  title: string | null;
  clients: string[];
}

/** The action that saves most. */
export interface NextStep {
  action: 'trim' | 'trim-unused' | 'audit' | 'cache-lifetime';
  /** The file, hook or extension that it concerns, or the cache lifetime to set. */
  source?: string;
  /** The folder to run the command in. */
  project?: string;
  /** At the pace of the last 30 days. For a cache lifetime, it is what the report's period would have saved. */
  savedUsd: number;
  savedTokens?: number;
}

/** The model calls that a memory plugin made on its own. */
export interface PluginCalls {
  name: string;
  calls: number | null;
  costUsd: number | null;
  /** The figures are too low. */
  isPartial: boolean;
}

export interface Summary {
  schema: 1;
  /** The date of the price table. */
  pricesAsOf: string;
  warnings: string[];
  totals: Figures;
  sessions: SessionFigures[];
  days: (Figures & { day: string; sessions: number })[];
  projects: (Figures & { project: string; sessions: number })[];
  /** They come on top of `totals`. */
  pluginCalls: PluginCalls[];
  nextStep: NextStep | null;
  costs?: FourCosts;
}

export const sumSessionFigures = ({
  id,
  project,
  title,
  clients,
  startedAt,
  tallies,
}: SessionTotals): SessionFigures => ({
  id,
  project,
  startedAt: new Date(startedAt).toISOString(),
  title,
  clients,
  ...sumFigures(tallies),
});

/** Below this a file is not worth the trouble of splitting. */
export const WORTH_SPLITTING_TOKENS = 500;

function adviseLifetime({ cacheLifetime }: Figures): NextStep | null {
  const cheaper = findCheaperLifetime(cacheLifetime);
  return cheaper ? { action: 'cache-lifetime', source: cheaper.lifetime, savedUsd: cheaper.savedUsd } : null;
}

export interface SummaryInput {
  sessions: readonly SessionTotals[];
  /** For each source's change over the week that ends at `until`. */
  sightings: readonly Sighting[];
  until: number;
  pluginCalls?: PluginCalls[];
  /** A row for each session is much of the work, and a table of something else does not show them. */
  omitsSessions?: boolean;
}

export function summarize(input: SummaryInput): Summary {
  const { sessions, sightings, until, pluginCalls = [] } = input;
  const tallies = sessions.flatMap((session) => session.tallies);
  const totals = sumFigures(tallies);
  const changes = measureWeekChanges(sightings, until);
  const sources = totals.memory.sources.map((source) => ({
    ...source,
    weekChangeTokens: changes.get(makeSourceKey(source)) ?? null,
  }));
  const grouped = (group: readonly Tally[]): Figures & { sessions: number } => ({
    sessions: new Set(group.map((tally) => tally.session)).size,
    ...sumFigures(group),
  });
  return {
    schema: 1,
    pricesAsOf: PRICES_AS_OF,
    warnings: listCaveats(sessions),
    totals: { ...totals, memory: { ...totals.memory, sources } },
    sessions: input.omitsSessions ? [] : sessions.map(sumSessionFigures),
    days: [...groupBy(tallies, (tally) => tally.day)]
      .map(([day, group]) => ({ day, ...grouped(group) }))
      .sort((a, b) => (a.day < b.day ? -1 : 1)),
    projects: [...groupBy(tallies, (tally) => tally.project)]
      .map(([project, group]) => ({ project, ...grouped(group) }))
      .sort((a, b) => (b.memory.costUsd ?? 0) - (a.memory.costUsd ?? 0)),
    pluginCalls,
    nextStep: adviseLifetime(totals),
  };
}
