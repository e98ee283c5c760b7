import type { Audit } from '../../audit/audit.js';
import { type Finding, formatPlace, formatSaving, formatTitle, joinNames } from '../../audit/finding.js';
import { spellCommand } from '../../audit/remedy.js';
import { type Document, heading, line, note, numeric, type Panel, warningsPanel } from '../../output/document.js';
import { fileLabel } from '../../output/labels.js';
import { formatCount, formatEstimate, plural } from '../../system/format-numbers.js';
import { groupBy } from '../../system/statistics.js';

/** How many items show of those that save, and how many of the others. */
const SHORT_LIST = 5;

export interface AuditView {
  cwd: string;
  home: string;
  showsAll?: boolean;
  warnings: readonly string[];
}

type Numbered = Finding & { number: number };

const labelPath = (path: string, { cwd, home }: AuditView): string =>
  fileLabel(path, cwd, home).replace(/^(hook|mcp|skill|agent|plugin):/, '$1 ');

function listPlaces(finding: Finding, view: AuditView): string {
  const first = formatPlace(finding, labelPath(finding.path, view));
  const others = [...groupBy(finding.alsoAt ?? [], ({ path }) => path)].flatMap(([path, places]) =>
    [...new Set(places.map((place) => place.line))].map((at) =>
      path === finding.path ? `line ${at}` : `${labelPath(path, view)}${finding.lines && at > 1 ? `:${at}` : ''}`,
    ),
  );
  return others.length === 0 ? first : `${first}, also ${view.showsAll ? others.join(', ') : joinNames(others)}`;
}

function describeRemedy({ remedy, number }: Numbered, view: AuditView): Panel {
  if (!remedy) return [];
  if (remedy.action === 'setting' && !remedy.command)
    return [
      line(`Add to ${labelPath(remedy.path, view)}:`),
      ...formatSetting(remedy.setting).map((text) => ({ text, style: 'command' as const })),
    ];
  return [{ text: spellCommand(remedy, view, number), style: 'command' }];
}

const LONGEST_SETTING_LINE = 72;

/** On one line where that fits. */
function formatSetting(setting: object): string[] {
  const text = JSON.stringify(setting, null, 2);
  const oneLine = text.replace(/\n */g, ' ');
  return oneLine.length <= LONGEST_SETTING_LINE ? [oneLine] : text.split('\n');
}

function describeItem(item: Numbered, view: AuditView): Panel {
  const details: Panel = [
    item.savedTokens > 0 && line(`Saves ${formatSaving([item])}`),
    note(`${listPlaces(item, view)} · ${item.rule}`),
    line(item.evidence),
    ...describeRemedy(item, view),
  ];
  const indent = `${item.number}. `.length;
  return [heading(`${item.number}. ${formatTitle(item)}`), ...details.map((part) => part && { ...part, indent })];
}

function describeItems(items: readonly Numbered[], more: string, view: AuditView): Panel[] {
  const shown = items.filter(({ rule }, at) => view.showsAll || at < SHORT_LIST || rule === 'secret');
  const rest = items.length - shown.length;
  return [
    ...shown.map((item) => describeItem(item, view)),
    [rest > 0 && note(`and ${formatCount(rest)} more ${more}: --all lists them`)],
  ];
}

function summarize(audit: Audit, savers: readonly Finding[], others: readonly Finding[]): Panel {
  const counts = [
    savers.length > 0 && plural(savers.length, 'way to save', 'ways to save'),
    others.length > 0 && plural(others.length, 'thing to fix', 'things to fix'),
  ].filter(Boolean);
  const moves = savers.filter(({ remedy }) => remedy?.action === 'move');
  return [
    heading(counts.join(', and ') || 'Nothing to fix or move'),
    line(
      `${formatEstimate(audit.launchTokens)} tokens of memory load at launch · ${plural(audit.sessions, 'session')} here in 30 days`,
    ),
    moves.length > 1 &&
      line(`"memtoll trim" previews the moves together. These ${moves.length} save ${formatSaving(moves)}.`),
  ];
}

export function auditDocument(audit: Audit, view: AuditView): Document {
  const numbered = audit.findings.map((finding, at) => ({ ...finding, number: at + 1 }));
  const savers = numbered.filter(({ savedTokens }) => savedTokens > 0);
  const others = numbered.filter(({ savedTokens, group }) => savedTokens <= 0 && group !== 'keep');
  const isEmpty = savers.length + others.length === 0;
  const kept = numbered.filter(({ group }) => group === 'keep' && (view.showsAll || isEmpty));
  return [
    summarize(audit, savers, others),
    ...describeItems(savers, 'with smaller savings', view),
    ...describeItems(others, 'to fix', view),
    [
      {
        columns: [{ title: 'Keep loaded', shrink: 'start' }, { title: '' }, { title: '', shrink: 'wrap' }],
        rows: kept
          .slice(0, view.showsAll ? undefined : SHORT_LIST)
          .map(({ path, title, evidence }) => [labelPath(path, view), title, view.showsAll ? evidence : '']),
      },
    ],
    [
      savers.length === 0 && {
        columns: [{ title: 'Largest sections', shrink: 'end' }, { title: 'File', shrink: 'start' }, ...numeric('Size')],
        rows: audit.largestSections.map(({ title, path, tokens }) => [
          title,
          labelPath(path, view),
          formatEstimate(tokens),
        ]),
      },
    ],
    [
      audit.unknown.length > 0 && note(audit.unknown.join(' ')),
      savers.some(({ replayed }) => replayed) &&
        note('A sign of use is a signal, not proof: following a preference leaves no trace.'),
      audit.ignored > 0 && note(`Your "audit.ignore" list hides ${plural(audit.ignored, 'item')}.`),
    ],
    warningsPanel(view.warnings),
  ];
}
