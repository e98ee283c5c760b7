import { type Document, heading, line, note, numeric, type Panel } from '../../output/document.js';
import { formatCount, formatPercent, formatTokensShort, formatUsd, plural } from '../../system/format-numbers.js';
import type { Advice } from './advice.js';
import type { Estimate, MonthlyUsd, Workload } from './designs.js';

export type Basis = 'given' | 'measured' | 'assumed';

export interface EstimateInputs {
  model: string;
  workload: Workload;
  basis: Record<keyof Workload | 'model', Basis>;
  windowTokens: number;
}

const DESIGNS: Record<keyof MonthlyUsd, string> = {
  always: 'loaded in every session',
  indexed: 'an index loads; the file is read when needed',
  targeted: 'a pointer says to grep for single entries',
  uncached: 'loaded in every session, with no cache',
};

function inputsPanel({ model, workload, basis }: EstimateInputs): Panel {
  const described: Record<keyof EstimateInputs['basis'], string> = {
    model,
    ttl: `${workload.ttl} cache`,
    fileTokens: `file ${formatCount(workload.fileTokens)} tokens`,
    indexTokens: `index ${formatCount(workload.indexTokens)}`,
    entryTokens: `entry ${formatCount(workload.entryTokens)}`,
    sessions: `${plural(workload.sessions, 'session')} a month`,
    requests: `${plural(workload.requests, 'request')} a session`,
    consulted: `${formatPercent(workload.consulted)} consult it`,
    churn: `${formatPercent(workload.churn)} edit it`,
    entriesUsed: `${workload.entriesUsed} entries a look-up`,
    toolOverhead: `${formatCount(workload.toolOverhead)} tokens of tool framing`,
  };
  const entries = Object.entries(described) as [keyof typeof described, string][];
  const rows = (['Given', 'Measured', 'Assumed'] as const).map((title) => [
    title,
    entries
      .filter(([key]) => basis[key] === title.toLowerCase())
      .map(([, text]) => text)
      .join(', '),
  ]);
  return [
    { columns: [{ title: '' }, { title: '', shrink: 'wrap' }], rows: rows.filter(([, text]) => text) },
    note('List prices. Measured use is from the last 30 days. --help names the flag for each value.'),
  ];
}

export function estimateDocument(estimate: Estimate & Advice, inputs: EstimateInputs): Document {
  const { monthlyUsd, breakEven, sweep, growth } = estimate;
  const costs = (row: MonthlyUsd): string[] => [row.always, row.indexed, row.targeted].map(formatUsd);
  const compared = numeric('Always', 'Indexed', 'Targeted');
  return [
    [heading(estimate.recommendation)],
    [
      {
        columns: [{ title: 'Design' }, ...numeric('A month'), { title: '', shrink: 'wrap' }],
        rows: Object.entries(DESIGNS).map(([design, meaning]) => [
          design,
          formatUsd(monthlyUsd[design as keyof MonthlyUsd]),
          meaning,
        ]),
      },
      line(
        breakEven === null
          ? 'Indexed beats always at every share consulted.'
          : `Indexed equals always when ${formatPercent(breakEven)} of sessions consult the file.`,
      ),
    ],
    [
      {
        columns: [...numeric('Consulted'), ...compared],
        rows: sweep.map((row) => [formatPercent(row.consulted), ...costs(row)]),
      },
    ],
    [
      {
        columns: [...numeric('Grown to', `Of ${formatTokensShort(inputs.windowTokens)} window`), ...compared],
        rows: growth.map((row) => [formatCount(row.fileTokens), formatPercent(row.windowShare, 1), ...costs(row)]),
      },
    ],
    inputsPanel(inputs),
  ];
}
