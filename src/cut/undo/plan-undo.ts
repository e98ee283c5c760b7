// Works out what taking back a split or trim would do, also one that was interrupted or edited since.
import { applyPatch, structuredPatch } from 'diff';
import { computeDigest } from '../../system/digest.js';
import { MemtollError } from '../../system/errors.js';
import { readBytes } from '../../system/files.js';
import { parseJson } from '../../system/json.js';
import { takeFromJson } from '../../system/json-edit.js';
import { readJsonFile } from '../../system/json-file.js';
import type { Locations } from '../../system/locations.js';
import type { FileChange } from '../cut.js';
import { markStrayBytes, restoreStrayBytes } from '../edit/stray-bytes.js';
import { type JournalEntry, originalPath, resultPath } from '../journal.js';

export interface Undo {
  changes: FileChange[];
  /** Sources that were edited later. Their edits are carried into the restored text, unless they clash with it. */
  edited: { path: string; isMerged: boolean }[];
  /** New files that were edited later. They are left in place. */
  left: string[];
}

/** Puts the moved text back into a file that was edited elsewhere. `undefined` when the edits are too close to it. */
function mergeEdits(original: Buffer, result: Buffer, current: Buffer): Buffer | undefined {
  const patch = structuredPatch('', '', markStrayBytes(result), markStrayBytes(original), '', '', { context: 1 });
  const merged = applyPatch(markStrayBytes(current), patch);
  return merged === false ? undefined : restoreStrayBytes(merged);
}

export function planUndo(where: Locations, entry: JournalEntry): Undo {
  const undo: Undo = { changes: [], edited: [], left: [] };
  for (const [source, { path, beforeDigest, afterDigest }] of entry.sources.entries()) {
    const [current, original] = [readBytes(path), readBytes(originalPath(where, entry, source))];
    if (current && computeDigest(current) === beforeDigest) continue;
    const isNew = entry.created.some((file) => file.path === path);
    if (isNew && (!current || computeDigest(current) === afterDigest)) continue;
    if (!original || computeDigest(original) !== beforeDigest)
      throw new MemtollError(
        `${originalPath(where, entry, source)} is missing or damaged, so nothing was changed. Move the text back by hand from ${entry.created.map((file) => file.path).join(', ')}, then run "memtoll undo --forget".`,
      );
    const isEdited = current !== undefined && computeDigest(current) !== afterDigest;
    const result = readBytes(resultPath(where, entry, source));
    // Claude Code writes to its settings all the time, so only what was added is taken out of those.
    if (isEdited && result && path.endsWith('.json')) {
      const [earlier, added] = [original, result].map((bytes) => parseJson(bytes.toString()));
      const text = takeFromJson(readJsonFile(path).text ?? '', earlier, added);
      undo.changes.push({ path, before: current, after: Buffer.from(text) });
      continue;
    }
    const merged = isEdited && result ? mergeEdits(original, result, current) : undefined;
    if (isEdited) undo.edited.push({ path, isMerged: merged !== undefined });
    undo.changes.push({ path, before: current, after: merged ?? original });
  }
  for (const { path, digest } of entry.created) {
    const current = readBytes(path);
    if (current && computeDigest(current) === digest) undo.changes.push({ path, before: current, after: undefined });
    else if (current && !entry.sources.some((source) => source.path === path)) undo.left.push(path);
  }
  return undo;
}
