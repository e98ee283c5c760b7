import { basename, dirname, join } from 'node:path';
import { restoreFiles } from '../../cut/apply.js';
import { maskChanges, renderChanges } from '../../cut/diff.js';
import { forgetEntry, type JournalEntry, originalPath } from '../../cut/journal.js';
import { forgetPreview } from '../../cut/previews.js';
import { findLastEntry } from '../../cut/undo/find-entry.js';
import { planUndo, type Undo } from '../../cut/undo/plan-undo.js';
import { line, warningsPanel } from '../../output/document.js';
import { formatDay } from '../../output/labels.js';
import type { Caller } from '../../project/caller.js';
import { computeDigest } from '../../system/digest.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { ignoredAmong } from '../../system/git.js';
import { type Locations, splitsFolder } from '../../system/locations.js';
import { formatClock } from '../../system/time.js';
import { createFile } from '../../system/user-files.js';
import { confirm, type FormatOptions, print, renderJson, screen, show } from '../../terminal/terminal.js';

interface UndoOptions extends FormatOptions<'table' | 'json'> {
  user?: boolean;
  keepEdits?: boolean;
  forget?: boolean;
  yes?: boolean;
}

const describeEntry = ({ command = 'split', at }: JournalEntry): string =>
  `the ${command} of ${formatDay(at)} ${formatClock(at)}`;

function planOrRefuse(where: Locations, entry: JournalEntry, { keepEdits }: UndoOptions): Undo {
  const undo = planUndo(where, entry);
  const restoresText = undo.changes.some(({ after }) => after);
  const edited = undo.edited[0]?.path ?? (restoresText ? undo.left[0] : undefined);
  if (edited === undefined || keepEdits) return undo;
  const source = Math.max(
    0,
    entry.sources.findIndex(({ path }) => path === edited),
  );
  throw new MemtollError(
    `${edited} was changed after ${describeEntry(entry)}, and a plain undo would discard that. Nothing was written. Add --keep-edits to undo it and keep your edits, or --forget to leave the files as they are. The earlier text is in ${originalPath(where, entry, source)}.`,
  );
}

/** Saves each file whose edits could not be merged, beside itself unless it is private. Returns what the user should know. */
function saveEdits(where: Locations, { changes, edited, left }: Undo): string[] {
  const notes = edited.map(({ path, isMerged }) => {
    const bytes = changes.find((change) => change.path === path)?.before;
    if (isMerged || !bytes) return `${path} keeps your later edits.`;
    const name = `${basename(path)}.edited-${computeDigest(bytes).slice(0, 6)}`;
    const isPrivate = ignoredAmong([path]).size > 0 || name.includes('.local.');
    const copy = join(isPrivate ? splitsFolder(where) : dirname(path), name);
    if (!tryStat(copy)) createFile(copy, bytes, tryStat(path)?.mode);
    return `Your edits to ${path} could not be merged. That version is saved as ${copy}.`;
  });
  return [...notes, ...left.map((path) => `${path} was edited, so it is left in place.`)];
}

async function forget({ where }: Caller, entry: JournalEntry, options: UndoOptions): Promise<void> {
  const forgotten = await confirm(`Keep ${describeEntry(entry)} for good?`, options);
  const folder = forgotten && forgetEntry(where, entry);
  if (options.format === 'json') print(renderJson({ undone: false, forgotten, files: [] }));
  else if (folder)
    show([
      [line(`No file was changed. The next undo takes back the one before. The earlier text is still in ${folder}.`)],
    ]);
}

export async function run(caller: Caller, options: UndoOptions): Promise<void> {
  const { where } = caller;
  const entry = findLastEntry(where, resolveLinks(caller.cwd), options.user);
  if (options.forget) return forget(caller, entry, options);
  const { changes } = planOrRefuse(where, entry, options);
  if (options.format !== 'json') print(renderChanges(changes, await maskChanges(changes), screen().hasColor));
  const undone = await confirm(`Undo ${describeEntry(entry)}?`, options);
  let warnings: string[] = [];
  if (undone) {
    // Planned again, because a file may have changed while the question was open.
    const undo = planOrRefuse(where, entry, options);
    warnings = saveEdits(where, undo);
    restoreFiles(where, entry, undo.changes);
    for (const { path } of entry.sources) forgetPreview(where, path);
  }
  if (options.format === 'json') print(renderJson({ undone, files: changes.map(({ path }) => path), warnings }));
  else if (undone)
    show([
      [line(warnings.length > 0 ? 'Undone.' : 'Undone. The files are as they were, byte for byte.')],
      warningsPanel(warnings),
    ]);
}
