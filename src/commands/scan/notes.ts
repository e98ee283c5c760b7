// The notes of auto memory: how large and how old each is, and what reading it cost in the last 30 days.

import { sumFigures } from '../../figures/figures.js';
import type { Session } from '../../figures/selection.js';
import { sumCosts } from '../../figures/source-tally.js';
import { tallySession } from '../../figures/tally.js';
import { listNotes, type MemoryTree } from '../../memory/tree.js';
import { note, type Panel, tabulate } from '../../output/document.js';
import type { PriceList } from '../../pricing/look-up.js';
import { readFileAge } from '../../project/workspace.js';
import { formatEstimate, formatUsd, plural, UNKNOWN } from '../../system/format-numbers.js';
import { baseName, parentFolder } from '../../system/paths.js';
import { groupBy, sum } from '../../system/statistics.js';
import { DAY_MS } from '../../system/time.js';
import { tokensIn } from '../../tokens/size.js';

const LISTED_NOTES = 10;

export interface ScannedNote {
  path: string;
  tokens: number;
  /** Since it was last changed. */
  ageDays: number | null;
  /** How many sessions read it, and what carrying it cost. `null` without any session here. */
  sessions: number | null;
  costUsd: number | null;
}

export function measureNotes(
  tree: MemoryTree,
  sessions: readonly Session[],
  prices: PriceList,
  model: string,
): ScannedNote[] {
  const topics = listNotes(tree);
  const reads = (topics.length > 0 ? sessions : []).flatMap((session) =>
    sumFigures(tallySession(session, prices)).memory.sources.filter(({ kind }) => kind === 'topic'),
  );
  const byPath = groupBy(reads, ({ name }) => name);
  return topics
    .map(({ path, size }): ScannedNote => {
      const [own = [], ageMs] = [byPath.get(path), readFileAge(path)];
      return {
        path,
        tokens: tokensIn(size, model),
        ageDays: ageMs === undefined ? null : Math.max(0, Math.floor(ageMs / DAY_MS)),
        sessions: sessions.length > 0 ? own.length : null,
        costUsd: sessions.length === 0 ? null : own.length === 0 ? 0 : sumCosts(own),
      };
    })
    .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens);
}

export function buildNotesPanel(notes: readonly ScannedNote[], listsAll?: boolean): Panel {
  const shown = listsAll ? notes : notes.slice(0, LISTED_NOTES);
  const isOneFolder = new Set(notes.map(({ path }) => parentFolder(path))).size === 1;
  const total = `${plural(notes.length, 'note')} of ${formatEstimate(sum(notes.map(({ tokens }) => tokens)))} tokens`;
  const reads =
    notes[0]?.sessions === null
      ? 'No recent session here shows which are read.'
      : 'Reads and cost are of the last 30 days.';
  return [
    tabulate(shown, [
      {
        title: 'Note',
        shrink: 'start',
        format: ({ path }) => (isOneFolder ? baseName(path) : `${baseName(parentFolder(path))}/${baseName(path)}`),
      },
      { title: 'Size', isNumeric: true, format: ({ tokens }) => formatEstimate(tokens) },
      { title: 'Age', isNumeric: true, format: ({ ageDays }) => (ageDays === null ? UNKNOWN : plural(ageDays, 'day')) },
      {
        title: 'Read in',
        isNumeric: true,
        format: ({ sessions }) => (sessions === null ? UNKNOWN : plural(sessions, 'session')),
      },
      { title: 'Cost', isNumeric: true, format: ({ costUsd }) => formatUsd(costUsd) },
    ]),
    notes.length > 0 && note(`${total}${shown.length < notes.length ? '; --all lists all' : ''}. ${reads}`),
  ];
}
