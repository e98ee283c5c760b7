// One session as rows. Every figure is the session's whole total, so a later revision replaces an earlier one.

import { type SourceFigures, sumFigures } from '../figures/figures.js';
import type { Session } from '../figures/selection.js';
import { totalSession } from '../figures/session-totals.js';
import type { PriceList } from '../pricing/look-up.js';
import { plainText } from '../system/plain-text.js';
import { groupBy, sum } from '../system/statistics.js';
import { findSharedRepository, nameRepository, nameSource } from './shared-names.js';

/** Flat, so that it is a table's row and a log event's attributes alike. */
export type ExportRow = { type: 'session' | 'source' } & Record<string, string | number | boolean | null>;

export interface SessionRows {
  sessionId: string;
  rows: ExportRow[];
}

/** Rounded, so that the order of a sum cannot make a session look changed. */
const round = (value: number | null): number | null => (value === null ? null : Number(value.toFixed(8)));

function sumSources(sources: readonly SourceFigures[]): Record<string, number | null> {
  const total = (read: (source: SourceFigures) => number): number => sum(sources.map(read));
  return {
    tokens: total(({ tokens }) => tokens),
    carriedTokens: total(({ carriedTokens }) => carriedTokens),
    costUsd: sources.some(({ costUsd }) => costUsd === null) ? null : round(total(({ costUsd }) => costUsd ?? 0)),
    copiesRead: total(({ copies }) => copies.read),
    copiesWritten: total(({ copies }) => copies.written),
    copiesUncached: total(({ copies }) => copies.uncached),
  };
}

export function buildRows(
  session: Session,
  prices: PriceList,
  home: string,
  sharedFiles: ReadonlySet<string>,
): SessionRows {
  const { record } = session;
  const { memory, extensions, unrecorded, usage, ...figures } = sumFigures(totalSession(session, prices).tallies);
  const repository = findSharedRepository(record, home);
  const place = { repository: nameRepository(repository), startedAt: new Date(session.startedAt).toISOString() };
  const named = memory.sources.map((source) => ({
    ...source,
    name: plainText(nameSource(source.name, repository, sharedFiles)),
  }));
  const sourceRows = [...groupBy(named, ({ name, kind }) => `${name}\n${kind}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, same]): ExportRow => {
      const { name, kind, evidence } = same[0] as SourceFigures;
      return { type: 'source', ...place, name, kind, evidence, ...sumSources(same) };
    });
  const sessionRow: ExportRow = {
    type: 'session',
    ...place,
    client: record.clients.at(-1) ?? null,
    requests: figures.requests,
    uncachedTokens: usage.uncached,
    cacheReadTokens: usage.cacheRead,
    cacheWriteTokens: usage.cacheWrite,
    outputTokens: usage.output,
    costUsd: round(figures.costUsd),
    isCostPartial: figures.isCostPartial,
    launchTokens: memory.launchTokens,
    memoryCarriedTokens: memory.carriedTokens,
    memoryCostUsd: round(memory.costUsd),
    isMemoryPartial: memory.isPartial,
    extensionCarriedTokens: extensions.carriedTokens,
    extensionCostUsd: round(extensions.costUsd),
    unrecordedCostUsd: round(unrecorded?.costUsd ?? null),
  };
  return { sessionId: record.id, rows: [sessionRow, ...sourceRows] };
}
