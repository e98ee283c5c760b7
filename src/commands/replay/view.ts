import { bar, type Document, heading, line, note, numeric, type Panel } from '../../output/document.js';
import { type HitRate, MIN_PAIRS, type Replay } from '../../recall/replay.js';
import { formatCount, formatEstimate, formatPercent, plural } from '../../system/format-numbers.js';
import { relativeTo } from '../../system/paths.js';

const PLOT_COLUMNS = 20;
const LISTED_CANDIDATES = 5;

const formatHits = ({ hits, pairs }: HitRate): string => `${hits} of ${pairs}`;

/** The bar is the hit rate, and the line beyond it reaches the top of its interval. */
function plotHitRate({ hitRate, interval }: HitRate): string {
  const solid = bar(hitRate ?? 0, 1, PLOT_COLUMNS);
  return solid.padEnd(Math.round((interval?.[1] ?? 0) * PLOT_COLUMNS), '─');
}

function policiesPanel({ policies, actual }: Replay): Panel {
  const rows = policies.map((policy) => [
    policy.name,
    formatPercent(policy.hitRate),
    policy.interval?.map((end) => formatPercent(end)).join(' to ') ?? '',
    formatEstimate(policy.tokensPerQuestion),
    plotHitRate(policy),
  ]);
  const spent = actual
    ? [['what Claude did', '', '', formatEstimate(actual.readTokens), `${actual.calls.toFixed(1)} calls`]]
    : [];
  return [
    {
      columns: [
        { title: 'Policy', shrink: 'end' },
        ...numeric('Hits', '95% range', 'Tokens'),
        { title: '', shrink: 'end' },
      ],
      rows: [...rows, ...spent],
    },
    actual &&
      note(
        `For a question Claude made ${actual.calls.toFixed(1)} tool calls, ${actual.noteReads.toFixed(1)} of them to the notes, and what it read there came to ${formatEstimate(actual.carriedTokens)} carried tokens.`,
      ),
  ];
}

export function replayDocument(replay: Replay, folder: string): Document {
  if (replay.notes === 0)
    return [
      [line(`There are no notes in ${folder}. Name a folder of Markdown notes, or try "memtoll replay --demo".`)],
    ];
  const { routing, top, history, candidates } = replay;
  const opening = [
    heading(
      `${plural(replay.pairs, 'pair')} from ${plural(replay.questions, 'question')} · ${plural(replay.notes, 'note')} of ${formatEstimate(replay.noteTokens)} tokens`,
    ),
    line(
      `A pair is a question and a line that Claude read and then used in its answer. ${formatCount(replay.droppedPairs)} more dropped because the line was rewritten.`,
    ),
  ];
  if (!replay.hasEnoughPairs)
    return [
      opening,
      [
        line(
          `Too few pairs to rank policies: that takes ${MIN_PAIRS}. Come back after more sessions, or try "memtoll replay --demo".`,
        ),
      ],
    ];
  return [
    opening,
    policiesPanel(replay),
    [
      line(
        `Search put the right note first in ${formatHits(routing.oneNote)} pairs, and in the first two in ${formatHits(routing.twoNotes)}.`,
      ),
      line(
        `With the right note, lines in its top were found ${formatHits(top)} times, and in its history ${formatHits(history)}.`,
      ),
    ],
    [
      {
        columns: [{ title: 'Move to the top', shrink: 'start' }, ...numeric('Asked'), { title: 'Line', shrink: 'end' }],
        rows: candidates
          .slice(0, LISTED_CANDIDATES)
          .map(({ path, line: at, times, text }) => [`${relativeTo(path, folder)}:${at}`, formatCount(times), text]),
      },
      candidates.length > LISTED_CANDIDATES &&
        note(`and ${candidates.length - LISTED_CANDIDATES} more: --json lists all`),
    ],
  ];
}
