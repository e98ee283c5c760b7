import type { SessionRecord } from '../ledger/session.js';
import type { PriceList } from '../pricing/look-up.js';
import { caveatsOf } from './caveats.js';
import { type Figures, figuresOf, type SourceFigures } from './figures.js';
import type { FourCosts } from './four-costs.js';
import type { Session } from './selection.js';
import { groupBy } from './statistics.js';
import { sourceKey, type Tally, tallySession } from './tally.js';
import { weekChanges } from './week-change.js';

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
  warnings: string[];
  totals: Figures;
  sessions: SessionFigures[];
  days: (Figures & { day: string; sessions: number })[];
  projects: (Figures & { project: string; sessions: number })[];
  nextStep: NextStep | null;
  costs?: FourCosts;
}

export function sessionFigures({ record, startedAt }: Session, tallies: readonly Tally[]): SessionFigures {
  const { id, project, title = null, clients } = record;
  return { id, project, startedAt: new Date(startedAt).toISOString(), title, clients, ...figuresOf(tallies) };
}

/** Below this a file is not worth the trouble of splitting. */
export const WORTH_SPLITTING_TOKENS = 500;

function nextStepFor({ memory }: Figures): NextStep | null {
  const isOwn = (source: SourceFigures): boolean => ['instructions', 'index', 'hook', 'mcp'].includes(source.kind);
  const cut = memory.sources.find((source) => source.kind === 'index' && source.cutLines !== undefined);
  const costliest = memory.sources.find((source) => isOwn(source) && source.tokens >= WORTH_SPLITTING_TOKENS);
  if (cut) return { action: 'shorten-index', source: cut.name };
  if (costliest) return { action: 'audit', source: costliest.name };
  return memory.isPartial ? { action: 'install' } : null;
}

export interface SummaryInput {
  sessions: readonly Session[];
  prices: PriceList;
  /** For each source's change over the week that ends at `until`. */
  records: readonly SessionRecord[];
  until: number;
  hasCapturePlugin?: boolean;
}

export function summarize({ sessions, prices, records, until, hasCapturePlugin = false }: SummaryInput): Summary {
  const bySession = sessions.map((session) => tallySession(session, prices));
  const tallies = bySession.flat();
  const totals = figuresOf(tallies);
  const changes = weekChanges(records, until);
  for (const source of totals.memory.sources) source.weekChangeTokens = changes.get(sourceKey(source)) ?? null;
  const grouped = (group: readonly Tally[]): Figures & { sessions: number } => ({
    sessions: new Set(group.map((tally) => tally.session)).size,
    ...figuresOf(group),
  });
  return {
    schema: 1,
    warnings: caveatsOf(sessions, tallies, hasCapturePlugin),
    totals,
    sessions: sessions.map((session, at) => sessionFigures(session, bySession[at] as Tally[])),
    days: [...groupBy(tallies, (tally) => tally.day)]
      .map(([day, group]) => ({ day, ...grouped(group) }))
      .sort((a, b) => (a.day < b.day ? -1 : 1)),
    projects: [...groupBy(tallies, (tally) => tally.session.record.project)]
      .map(([project, group]) => ({ project, ...grouped(group) }))
      .sort((a, b) => (b.memory.costUsd ?? 0) - (a.memory.costUsd ?? 0)),
    nextStep: nextStepFor(totals),
  };
}
