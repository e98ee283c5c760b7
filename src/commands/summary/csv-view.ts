import type { Figures, SourceFigures } from '../../figures/figures.js';
import type { Summary } from '../../figures/summary.js';
import { isExtension, KIND_TRAITS } from '../../memory/source-kinds.js';
import { plainText } from '../../system/plain-text.js';
import type { Grouping } from './view.js';

type Cell = string | number | null | undefined;

/** Unknown is an empty cell. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
function renderCell(cell: Cell): string {
  if (typeof cell !== 'string') return typeof cell === 'number' ? String(Number(cell.toFixed(6))) : '';
  const text = plainText(cell).replace(/^\s*[=+\-@]/, "'$&");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Each column's title, and how to read its cell from a row. New columns go last. */
type Columns<Row> = Record<string, (row: Row) => Cell>;

const FIGURES: Columns<Figures> = {
  requests: (row) => row.requests,
  uncached: (row) => row.usage.uncached,
  cacheRead: (row) => row.usage.cacheRead,
  cacheWrite: (row) => row.usage.cacheWrite,
  output: (row) => row.usage.output,
  costUsd: (row) => row.costUsd,
  cacheHitRate: (row) => row.cacheHitRate,
  launchTokens: (row) => row.memory.launchTokens,
  carriedTokens: (row) => row.memory.carriedTokens,
  memoryCostUsd: (row) => row.memory.costUsd,
  memoryCostShare: (row) => row.memory.costShare,
  isMemoryPartial: (row) => String(row.memory.isPartial),
  extensionLaunchTokens: (row) => row.extensions.launchTokens,
  extensionCarriedTokens: (row) => row.extensions.carriedTokens,
  extensionCostUsd: (row) => row.extensions.costUsd,
  extensionCostShare: (row) => row.extensions.costShare,
  unrecordedCostUsd: (row) => row.unrecorded?.costUsd,
  unrecordedMemoryCostUsd: (row) => row.unrecorded?.memoryCostUsd,
  baseCostUsd: (row) => row.base.costUsd,
  conversationUsd: (row) => row.conversationUsd,
  outputUsd: (row) => row.outputUsd,
  feesUsd: (row) => row.feesUsd,
  cacheLosses: (row) => row.cacheLosses.count,
  cacheLossTokens: (row) => row.cacheLosses.tokens,
  cacheLossUsd: (row) => row.cacheLosses.costUsd,
};

const SOURCES: Columns<SourceFigures> = {
  source: (row) => row.name,
  kind: (row) => row.kind,
  evidence: (row) => row.evidence,
  tokens: (row) => row.tokens,
  read: (row) => row.copies.read,
  written: (row) => row.copies.written,
  uncached: (row) => row.copies.uncached,
  carriedTokens: (row) => row.carriedTokens,
  costUsd: (row) => row.costUsd,
  costShare: (row) => row.costShare,
  weekChangeTokens: (row) => row.weekChangeTokens,
  group: (row) => (isExtension(row) ? 'extension' : KIND_TRAITS[row.kind].group),
  origin: (row) => row.origin,
  uses: (row) => row.uses,
};

const renderRows = <Row>(rows: readonly Row[], columns: Columns<Row>): string =>
  [Object.keys(columns), ...rows.map((row) => Object.values(columns).map((read) => read(row)))]
    .map((cells) => cells.map(renderCell).join(','))
    .join('\n');

const RENDERERS: Record<Grouping, (summary: Summary) => string> = {
  session: ({ sessions }) =>
    renderRows(sessions, {
      session: (row) => row.id,
      project: (row) => row.project,
      title: (row) => row.title,
      startedAt: (row) => row.startedAt,
      ...FIGURES,
    }),
  day: ({ days }) => renderRows(days, { day: (row) => row.day, sessions: (row) => row.sessions, ...FIGURES }),
  project: ({ projects }) =>
    renderRows(projects, { project: (row) => row.project, sessions: (row) => row.sessions, ...FIGURES }),
  source: ({ totals }) =>
    renderRows([...totals.memory.sources, ...totals.extensions.sources, ...totals.base.sources], SOURCES),
  cause: ({ totals }) =>
    renderRows(totals.cacheLosses.causes, {
      cause: (row) => row.cause,
      count: (row) => row.count,
      tokens: (row) => row.tokens,
      costUsd: (row) => row.costUsd,
    }),
};

export const renderSummaryCsv = (summary: Summary, by: Grouping = 'session'): string => RENDERERS[by](summary);
