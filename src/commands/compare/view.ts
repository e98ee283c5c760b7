import { describeSaving } from '../../figures/saving.js';
import type { LossCause } from '../../ledger/losses.js';
import {
  type Column,
  type Document,
  heading,
  keepColumns,
  line,
  note,
  numeric,
  type Panel,
  type Table,
  tabulate,
  warningsPanel,
} from '../../output/document.js';
import { formatDay, type Labels } from '../../output/labels.js';
import {
  formatCount,
  formatDuration,
  formatEstimate,
  formatPercent,
  formatTokens,
  formatUsd,
  UNKNOWN,
} from '../../system/format-numbers.js';
import type { Spread } from '../../system/statistics.js';
import { formatClock } from '../../system/time.js';
import type { Comparison, Measure, Side } from './compare.js';

export interface Around {
  reason: 'split' | 'change' | 'date' | 'sessions' | 'none';
  at: string | null;
}

const LISTED_NAMES = 4;

const ROWS: [Measure, title: string, format: (value: number) => string][] = [
  ['launchTokens', 'Memory at launch', formatEstimate],
  ['extensionTokens', 'Extensions at launch', formatEstimate],
  ['baseTokens', 'Claude Code itself', formatEstimate],
  ['costUsd', 'Cost of a session', formatUsd],
  ['fetchedTokens', 'Memory read later', (tokens) => (tokens === 0 ? '0' : formatEstimate(tokens))],
  ['costShare', "Memory's share", (share) => formatPercent(share, 1)],
  ['cacheHitRate', 'Cache hit rate', formatPercent],
  ['firstReplyMs', 'Time to first reply', formatDuration],
  ['firstEditMs', 'Time to first edit', formatDuration],
];

function formatTitle({ reason, at }: Around): string {
  const what = reason === 'split' ? 'the cut of ' : reason === 'change' ? 'launch memory changed on ' : '';
  return at === null ? 'The chosen sessions' : `Before and after ${what}${formatDay(at)} ${formatClock(at)}`;
}

const describeChange = (tokens: number): string =>
  tokens === 0 ? 'stayed the same' : `${tokens < 0 ? 'fell' : 'rose'} by ${formatEstimate(Math.abs(tokens))} tokens`;

function describeVerdict({ launchChangeTokens, extensionChangeTokens, saving }: Comparison): Panel {
  if (launchChangeTokens === null || saving === null) return [line('The change in launch memory is unknown.')];
  const extensions = extensionChangeTokens ? `, and extensions ${describeChange(extensionChangeTokens)}` : '';
  return [
    line(`Launch memory ${describeChange(launchChangeTokens)}${extensions}.`),
    saving.tokensPerSession !== 0 &&
      line(`That ${saving.tokensPerSession > 0 ? 'saves' : 'adds'} ${describeSaving(saving)}.`),
  ];
}

/** A measure that is unknown or zero on both sides is left out. */
function tabulateMeasures({ before, after }: Comparison): Table {
  const formatSpread = (spread: Spread | null, format: (value: number) => string): string[] => {
    if (!spread) return [UNKNOWN, ''];
    const [min, max] = [format(spread.min), format(spread.max)];
    return [format(spread.median), min === max ? '' : `${min} to ${max}`];
  };
  const range: Column = { title: 'Range', shrink: 'wrap' };
  const rows = [
    ['Sessions', formatCount(before.sessions), '', formatCount(after.sessions), ''],
    ...ROWS.filter(([measure]) => before[measure]?.max || after[measure]?.max).map(([measure, title, format]) => [
      title,
      ...formatSpread(before[measure], format),
      ...formatSpread(after[measure], format),
    ]),
  ];
  const columns = [{ title: 'Median' }, ...numeric('Before'), range, ...numeric('After'), range];
  return keepColumns({ columns, rows }, (_, at) => rows.some((row) => row[at]));
}

function tabulateLosses({ before, after }: Comparison): Table {
  const causes = [
    ...new Set([before, after].flatMap(({ cacheLosses }) => cacheLosses.causes.map(({ cause }) => cause))),
  ];
  const describe = ({ cacheLosses }: Side, wanted: LossCause): string => {
    const found = cacheLosses.causes.find(({ cause }) => cause === wanted);
    return found ? `${formatCount(found.count)} (${formatTokens(found.tokens)}, ${formatUsd(found.costUsd)})` : '0';
  };
  return tabulate(causes, [
    { title: 'Lost caches', format: (cause) => cause },
    { title: 'Before', isNumeric: true, format: (cause) => describe(before, cause) },
    { title: 'After', isNumeric: true, format: (cause) => describe(after, cause) },
  ]);
}

function listDifferences({ before, after, differences }: Comparison, labels: Labels): Panel {
  const formatNames = (names: readonly string[]): string =>
    names.slice(0, LISTED_NAMES).map(labels.source).join(', ') +
    (names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : '');
  return [
    tabulate(differences, [
      { title: 'Also differed', format: ({ what }) => what },
      { title: 'Only before', shrink: 'wrap', format: ({ onlyBefore }) => formatNames(onlyBefore) },
      { title: 'Only after', shrink: 'wrap', format: ({ onlyAfter }) => formatNames(onlyAfter) },
    ]),
    differences.length === 0 &&
      Math.min(before.sessions, after.sessions) > 0 &&
      note('Client, model, folder, hooks, extensions and loaded files were the same on both sides.'),
  ];
}

export const compareDocument = (comparison: Comparison, around: Around, labels: Labels): Document => [
  [heading(formatTitle(around)), ...describeVerdict(comparison)],
  [tabulateMeasures(comparison)],
  [tabulateLosses(comparison)],
  listDifferences(comparison, labels),
  warningsPanel(comparison.warnings),
];

export const nothingToCompare = (warnings: readonly string[]): Document => [
  [
    line(
      'Too few sessions to compare, or no cut or large change in launch memory among them. Name the day with --at DATE, or the sessions with --before and --after.',
    ),
  ],
  warningsPanel(warnings),
];
