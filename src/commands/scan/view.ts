import { type Document, heading, line, note, numeric, type Panel, warningsPanel } from '../../output/document.js';
import { fileLabel } from '../../output/labels.js';
import { formatEstimate, formatPercent, formatTokens, formatTokensShort, plural } from '../../system/format-numbers.js';
import {
  buildFileTable,
  buildNeverPanel,
  buildOnDemandPanel,
  buildTriggerPanel,
  explainScopeMistakes,
} from './file-panels.js';
import { buildListingPanel } from './listing-panel.js';
import { buildNotesPanel } from './notes.js';
import type { Scan, ScannedFile } from './scan.js';

interface ScanView {
  home: string;
  warnings: string[];
  /** Nothing is folded. */
  listsAll?: boolean;
  listsLazyFiles?: boolean;
}

function buildHeadline(scan: Scan, launch: readonly ScannedFile[]): Panel {
  const { listingTokens } = scan.extensions;
  const listings =
    listingTokens > 0 && line(`Skills, commands and agents add ${formatEstimate(listingTokens)}, which is not memory`);
  if (launch.length === 0) {
    const advice = 'Run it in a project that has a CLAUDE.md, or name one: memtoll scan DIR';
    return [heading('No memory file loads at launch here.'), scan.files.length === 0 && line(advice), listings];
  }
  const tokens = (launch.every((file) => file.isExact) ? formatTokens : formatEstimate)(scan.launchTokens);
  return [
    heading(`${tokens} tokens load at launch, from ${plural(launch.length, 'file')}`),
    line(
      `${formatPercent(scan.windowShare, 1)} of the ${formatTokensShort(scan.windowTokens)} window of ${scan.model}`,
    ),
    listings,
  ];
}

const buildHookPanel = ({ hooks }: Scan): Panel => [
  {
    columns: [{ title: 'From hooks', shrink: 'end' }, ...numeric('Size'), { title: '' }],
    rows: hooks.map((hook) => [
      hook.name.replace('hook:', ''),
      formatEstimate(hook.tokens),
      `each time, in ${plural(hook.sessions, 'recent session')}`,
    ]),
  },
];

export function scanDocument(scan: Scan, { home, warnings, listsAll, listsLazyFiles }: ScanView): Document {
  const view = { listsAll, label: (path: string): string => fileLabel(path, scan.project, home) };
  const launch = scan.files.filter((file) => file.loads === 'launch');
  const lazy = scan.files.filter((file) => file.loads === 'lazy' && file.kind !== 'topic');
  const dead = scan.deadImports.map(
    ({ path, line: at, spelling, target }) =>
      `${view.label(path)}:${at} imports @${spelling}, ${view.label(target) === spelling ? 'which' : `but ${view.label(target)}`} does not exist.`,
  );
  return [
    buildHeadline(scan, launch),
    [
      buildFileTable('At launch', launch, view),
      launch.length > 0 && note('/context shows this total as "Memory files".'),
      scan.framingTokens > 0 &&
        note(`Claude Code adds ${formatEstimate(scan.framingTokens)} of its own wording about memory.`),
    ],
    [
      ...buildListingPanel(scan.extensions, listsAll),
      scan.extensions.listingTokens > 0 &&
        note('/context has these under "Custom agents" and, with built-in ones, "Skills".'),
    ],
    buildHookPanel(scan),
    buildTriggerPanel(scan, view),
    listsAll ? [] : buildOnDemandPanel(scan, view),
    [listsLazyFiles && buildFileTable('Lazily', lazy, view)],
    buildNotesPanel(scan.notes, listsAll),
    buildNeverPanel(scan, view),
    [scan.hooks.length === 0 && note('Hooks are not run, and no recent session here shows text from one.')],
    warningsPanel([...warnings, ...explainScopeMistakes(launch, view), ...dead]),
  ];
}
