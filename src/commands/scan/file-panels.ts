// The tables of memory files: at launch, on a trigger, and never.
import { bar, note, numeric, type Panel, type Table } from '../../output/document.js';
import { formatEstimate, formatTokens, plural } from '../../system/format-numbers.js';
import { groupBy } from '../../system/statistics.js';
import type { Scan, ScannedFile, ScannedTrigger } from './scan.js';

const BAR_COLUMNS = 10;
const LISTED_TRIGGERS = 10;
/** More files than this, that never load for one reason, share a row. */
const LISTED_NEVER = 3;

export interface FileView {
  label(path: string): string;
  listsAll?: boolean;
}

const nameFirst = (names: readonly string[]): string =>
  names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names.join();

function remarkOn({ cutLines, scopeMistake, why, importedBy }: ScannedFile): string {
  if (cutLines) return `! ${plural(cutLines, 'line never loads', 'lines never load')}`;
  if (scopeMistake) return '! not scoped';
  return importedBy ? `imported on line ${importedBy.line}` : (why ?? '');
}

export function buildFileTable(title: string, files: readonly ScannedFile[], { label }: FileView): Table {
  const largest = files.reduce((most, file) => Math.max(most, file.tokens), 0);
  const depths = new Map<string, number>();
  const rows = files.flatMap((file) => {
    const depth = (depths.get(file.importedBy?.path ?? '') ?? -1) + 1;
    depths.set(file.path, depth);
    const indent = '  '.repeat(depth);
    const name = `${depth > 0 ? `${indent.slice(2)}└ ` : ''}${label(file.path)}`;
    const size = file.isExact ? formatTokens(file.tokens) : formatEstimate(file.tokens);
    const sections = (file.sections ?? []).map(({ title: heading, depth: level, tokens }) => [
      `${indent}  ${'#'.repeat(level)} ${heading}`,
      formatEstimate(tokens),
      bar(tokens, largest, BAR_COLUMNS),
      '',
    ]);
    return [[name, size, bar(file.tokens, largest, BAR_COLUMNS), remarkOn(file)], ...sections];
  });
  return {
    columns: [{ title, shrink: 'start' }, ...numeric('Size'), { title: '' }, { title: '', shrink: 'wrap' }],
    rows,
  };
}

/** Says why each rule that is marked "not scoped" loads at launch. Rules with one mistake share a sentence. */
export function explainScopeMistakes(files: readonly ScannedFile[], { label }: FileView): string[] {
  const mistaken = files.filter((file) => file.scopeMistake);
  return [...groupBy(mistaken, (file) => file.scopeMistake)].map(
    ([mistake, same]) =>
      `Not scoped, so loaded at launch: ${nameFirst(same.map((file) => label(file.path)))}. Cause: ${mistake}.`,
  );
}

function describeTrigger({ patterns, tokens, files, largestPath }: ScannedTrigger, { label }: FileView): string[] {
  const more = patterns.length > 1 ? ` +${patterns.length - 1}` : '';
  return [`${patterns[0]}${more}`, formatEstimate(tokens), String(files), label(largestPath)];
}

export function buildTriggerPanel(scan: Scan, view: FileView): Panel {
  const shown = view.listsAll ? scan.triggers : scan.triggers.slice(0, LISTED_TRIGGERS);
  const unlisted = scan.triggers.length - shown.length;
  const lazyFiles = scan.files.filter((file) => file.loads === 'lazy' && file.kind === 'scoped').length;
  const notes = [
    shown.some(({ patterns }) => patterns.length > 1) && '+N counts other paths that bring the same files.',
    unlisted > 0 && `Not shown: ${plural(unlisted, 'smaller trigger')}.`,
    !view.listsAll && lazyFiles > shown.length && `--all lists all ${plural(lazyFiles, 'lazy file')}.`,
  ].filter(Boolean);
  return [
    {
      columns: [
        { title: 'When Claude uses', shrink: 'start' },
        ...numeric('Adds', 'Files'),
        { title: 'Largest', shrink: 'start' },
      ],
      rows: shown.map((trigger) => describeTrigger(trigger, view)),
    },
    notes.length > 0 && note(notes.join(' ')),
  ];
}

/** Lazy files that no path triggers: the indexes of subagents. */
export function buildOnDemandPanel(scan: Scan, { label }: FileView): Panel {
  const rows = scan.files
    .filter((file) => file.loads === 'lazy' && file.kind === 'index')
    .map((file) => [label(file.path), formatEstimate(file.tokens), remarkOn(file)]);
  return [
    { columns: [{ title: 'On demand', shrink: 'start' }, ...numeric('Size'), { title: '', shrink: 'wrap' }], rows },
  ];
}

export function buildNeverPanel(scan: Scan, { label, listsAll }: FileView): Panel {
  const never = scan.files.filter((file) => file.loads === 'never');
  const rows = [...groupBy(never, (file) => file.why ?? '')].flatMap(([why, files]) => {
    const names = files.map((file) => label(file.path));
    return listsAll || names.length <= LISTED_NEVER ? names.map((name) => [name, why]) : [[nameFirst(names), why]];
  });
  return [
    {
      columns: [
        { title: 'Never', shrink: 'start' },
        { title: '', shrink: 'wrap' },
      ],
      rows,
    },
  ];
}
