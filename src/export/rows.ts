// One session as rows. Every figure is the session's whole total, so a later revision replaces an earlier one.

import { join } from 'node:path';
import { groupExtensions } from '../figures/extensions.js';
import { type SourceFigures, sumFigures } from '../figures/figures.js';
import type { Session } from '../figures/selection.js';
import { tallySession } from '../figures/tally.js';
import type { PriceList } from '../pricing/look-up.js';
import { addPluginOrigins } from '../project/plugin-origins.js';
import { tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { plainText } from '../system/plain-text.js';
import { listAncestors } from '../system/repository.js';
import { groupBy, sum } from '../system/statistics.js';
import { findSharedRepository, nameRepository, nameSource } from './shared-names.js';

/** Flat, so that it is a table's row and a log event's attributes alike. */
export type ExportRow = { type: 'session' | 'source' | 'plugin' | 'loss' } & Record<
  string,
  string | number | boolean | null
>;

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
  where: Locations,
  sharedFiles: ReadonlySet<string>,
): SessionRows {
  const { record } = session;
  const { memory, extensions, base, cacheLosses, unrecorded, usage, ...figures } = addPluginOrigins(
    sumFigures(tallySession(session, prices)),
    where,
  );
  const repository = findSharedRepository(record, where.home);
  const place = { repository: nameRepository(repository), startedAt: new Date(session.startedAt).toISOString() };
  const isCommandFolder = (name: string): boolean =>
    [where.claude, ...listAncestors(record.project).map((folder) => join(folder, '.claude'))].some((folder) =>
      tryStat(join(folder, 'commands', name)),
    );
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
    baseCostUsd: round(base.costUsd),
    conversationUsd: round(figures.conversationUsd),
    outputUsd: round(figures.outputUsd),
    feesUsd: round(figures.feesUsd),
    cacheLosses: cacheLosses.count,
    cacheLossTokens: cacheLosses.tokens,
    cacheLossUsd: round(cacheLosses.costUsd),
  };
  const pluginRows = groupExtensions(extensions.sources, true).flatMap(
    ({ name, origin, listingTokens, carriedTokens, uses, costUsd }): ExportRow[] => {
      // A folder of the user's own commands looks like a plugin, and its name may be private.
      const isPlugin = name?.endsWith(':*') && (origin?.startsWith('plugin:') ?? !isCommandFolder(name.slice(0, -2)));
      return isPlugin && name
        ? [
            {
              type: 'plugin',
              ...place,
              name: plainText(name.slice(0, -2)),
              tokens: listingTokens,
              carriedTokens,
              uses,
              costUsd: round(costUsd),
            },
          ]
        : [];
    },
  );
  const lossRows = cacheLosses.causes.map(
    ({ cause, count, tokens, costUsd }): ExportRow => ({
      type: 'loss',
      ...place,
      name: cause,
      count,
      tokens,
      costUsd: round(costUsd),
    }),
  );
  return { sessionId: record.id, rows: [sessionRow, ...sourceRows, ...pluginRows, ...lossRows] };
}
