import { type Document, heading, line, note, numeric, warningsPanel } from '../../output/document.js';
import { fileLabel } from '../../output/labels.js';
import {
  formatCount,
  formatDuration,
  formatEstimate,
  formatUsd,
  plural,
  UNKNOWN,
} from '../../system/format-numbers.js';
import { groupBy } from '../../system/statistics.js';
import type { Played } from '../../trial/play-trial.js';
import type { RunProblem, TrialMeasure, TrialSide } from '../../trial/results.js';
import type { Verdict } from '../../trial/verdict.js';

export interface Trial extends Verdict, Omit<Played, 'runs'> {
  change: string;
  before: TrialSide;
  after: TrialSide;
}

const ANSWER_CHARACTERS = 150;
const ROWS: [TrialMeasure, title: string, format: (value: number) => string][] = [
  ['launchTokens', 'Memory at launch', formatEstimate],
  ['carriedTokens', 'Memory carried', formatEstimate],
  ['costUsd', 'Cost of a run', (usd) => (usd < 0.1 ? `$${usd.toFixed(3)}` : formatUsd(usd))],
  ['requests', 'Requests', formatCount],
  ['wallMs', 'Time', formatDuration],
];

function describeProblems(problems: readonly RunProblem[]): string[] {
  return [...groupBy(problems, ({ message }) => message)].map(([message, same]) => {
    const sides = [...groupBy(same, ({ side }) => side)].map(([side, { length }]) => `${length} ${side}`);
    return same[0]?.cause === 'budget' ? message : `${message} Not counted: ${sides.join(', ')}.`;
  });
}

export function trialDocument(trial: Trial, view: { project: string; home: string }): Document {
  const sides = [trial.before, trial.after];
  const compare = (title: string, describe: (side: TrialSide) => string): string[] => [title, ...sides.map(describe)];
  const listFiles = ({ loadedFiles, launchTokens }: TrialSide): string =>
    loadedFiles.map((path) => fileLabel(path, view.project, view.home)).join(', ') || (launchTokens ? 'none' : UNKNOWN);
  const runs = sides.flatMap((side) => side.runs);
  const closing = [warningsPanel([...describeProblems(trial.problems), ...trial.warnings]), [line(trial.conclusion)]];
  if (runs.length === 0) return closing;
  const failed = trial.after.runs.find((run) => run.isPassed === false);
  return [
    [
      heading(`Trial of ${trial.change}`),
      line(`${plural(runs.length, 'run')} finished · ${formatUsd(trial.spentUsd)} at list prices`),
    ],
    [
      {
        columns: [{ title: '' }, { title: 'Before', shrink: 'wrap' }, { title: 'After', shrink: 'wrap' }],
        rows: [
          compare('Claude Code', (side) => side.clients.join(', ') || UNKNOWN),
          compare('Model', (side) => side.models.join(', ') || UNKNOWN),
          compare('Loaded files', listFiles),
          compare('Passed', (side) => (side.judged > 0 ? `${side.passed} of ${side.judged}` : 'not checked')),
          compare('Moved text', ({ fetchedMoved, runs: own }) =>
            fetchedMoved === null ? '' : `fetched in ${fetchedMoved} of ${own.length}`,
          ),
        ].filter(([, ...cells]) => cells.some(Boolean)),
      },
    ],
    [
      {
        columns: [
          { title: 'Median' },
          ...numeric('Before'),
          { title: 'Range', shrink: 'wrap' },
          ...numeric('After'),
          { title: 'Range', shrink: 'wrap' },
        ],
        rows: ROWS.map(([measure, title, format]) => [
          title,
          ...sides.flatMap(({ [measure]: spread }) =>
            spread
              ? [
                  format(spread.median),
                  format(spread.min) === format(spread.max) ? '' : `${format(spread.min)} to ${format(spread.max)}`,
                ]
              : [UNKNOWN, ''],
          ),
        ]),
      },
    ],
    [
      failed &&
        note(
          `A failed run after the change answered: "${failed.answer.slice(0, ANSWER_CHARACTERS)}". --json has every answer.`,
        ),
    ],
    ...closing,
  ];
}
