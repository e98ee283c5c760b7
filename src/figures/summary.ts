import { KIND_TRAITS } from '../memory/source-kinds.js';
import { PRICES_AS_OF } from '../pricing/table.js';
import { groupBy } from '../system/statistics.js';
import { listCaveats } from './caveats.js';
import { type Figures, sumFigures } from './figures.js';
import type { FourCosts } from './four-costs.js';
import type { SessionTotals } from './session-totals.js';
import { makeSourceKey } from './source-tally.js';
import type { Tally } from './tally.js';
import type { Sighting } from './week-change.js';
import { measureWeekChanges } from './week-change.js';

export interface SessionFigures extends Figures {
  id: string;
  project: string;
  startedAt: string;
  title: string | null;
  clients: string[];
}

export interface NextStep {
  action: 'install' | 'shorten-index' | 'audit';
  source?: string;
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

function chooseNextStep({ memory }: Figures): NextStep | null {
  const cut = memory.sources.find((source) => source.kind === 'index' && source.cutLines !== undefined);
  const costliest = memory.sources.find(
    (source) => KIND_TRAITS[source.kind].isCuttable && source.tokens >= WORTH_SPLITTING_TOKENS,
  );
  if (cut) return { action: 'shorten-index', source: cut.name };
  if (costliest) return { action: 'audit', source: costliest.name };
  return memory.isPartial ? { action: 'install' } : null;
}

export interface SummaryInput {
  sessions: readonly SessionTotals[];
  /** For each source's change over the week that ends at `until`. */
  sightings: readonly Sighting[];
  until: number;
  hasCapturePlugin?: boolean;
}

export function summarize(input: SummaryInput): Summary {
  const { sessions, sightings, until, hasCapturePlugin = false } = input;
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
    warnings: listCaveats(sessions, hasCapturePlugin),
    totals: { ...totals, memory: { ...totals.memory, sources } },
    sessions: sessions.map(sumSessionFigures),
    days: [...groupBy(tallies, (tally) => tally.day)]
      .map(([day, group]) => ({ day, ...grouped(group) }))
      .sort((a, b) => (a.day < b.day ? -1 : 1)),
    projects: [...groupBy(tallies, (tally) => tally.project)]
      .map(([project, group]) => ({ project, ...grouped(group) }))
      .sort((a, b) => (b.memory.costUsd ?? 0) - (a.memory.costUsd ?? 0)),
    nextStep: chooseNextStep(totals),
  };
}
