// Each step leaves every line on disk: the journal first, then the new files, and the sources last.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { readBytes, tryStat } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { removeIfEmpty } from '../system/private-files.js';
import { listAncestors } from '../system/repository.js';
import { createFile, replaceFile } from '../system/user-files.js';
import { type FileChange, type FileCut, listChanges } from './edit/edit.js';
import { type JournalEntry, removeEntry, writeEntry } from './journal.js';

/** All that one command does, and that one undo takes back. */
export interface Cut {
  files: FileCut[];
  /** The change to `claudeMdExcludes`, if any. */
  settings?: FileChange;
  /** At launch, net of pointers and skill descriptions. */
  savedTokens: number;
}

export const listAllChanges = ({ files, settings }: Cut): FileChange[] => [
  ...listChanges(files),
  ...(settings ? [settings] : []),
];

/** Puts each file in its `after` state, and closes the record. Files are restored before any is deleted. */
export function restoreFiles(where: Locations, entry: JournalEntry, changes: readonly FileChange[]): void {
  for (const { path, after } of changes) if (after) replaceFile(path, after, where);
  for (const { path, after } of changes) if (!after) rmSync(path, { force: true });
  entry.createdFolders.forEach(removeIfEmpty);
  removeEntry(where, entry);
}

export function applyCut(where: Locations, project: string, command: 'split' | 'trim', cut: Cut): void {
  const changes = listAllChanges(cut);
  const sources = changes.flatMap(({ path, before, after }) => (before && after ? [{ path, before, after }] : []));
  const created = changes.flatMap(({ path, before, after }) => (!before && after ? [{ path, bytes: after }] : []));
  for (const { path, before } of sources) {
    if (!readBytes(path)?.equals(before))
      throw new MemtollError(`${path} changed since the preview. Nothing was written; run the command again.`);
  }
  const missingFolders = [...new Set(created.flatMap(({ path }) => listAncestors(dirname(path))))].filter(
    (folder) => !tryStat(folder),
  );
  const facts = {
    command,
    project,
    isUserWide: cut.files.some(({ source }) => source.scope === 'user'),
    savedTokens: cut.savedTokens,
    sources: sources.map(({ path, before, after }) => ({
      path,
      beforeDigest: computeDigest(before),
      afterDigest: computeDigest(after),
    })),
    created: created.map(({ path, bytes }) => ({ path, digest: computeDigest(bytes) })),
    createdFolders: missingFolders.sort().reverse(),
  };
  const entry = writeEntry(where, facts, sources);

  // A new file is as private as the file that its text came from.
  const modes = new Map(
    cut.files.flatMap(({ source, created: own }) => own.map(({ path }) => [path, tryStat(source.path)?.mode])),
  );
  const written: FileChange[] = [];
  try {
    for (const { path, bytes } of created) {
      createFile(path, bytes, modes.get(path), where);
      written.push({ path, before: bytes, after: undefined });
    }
    for (const { path, before, after } of sources) {
      replaceFile(path, after, where);
      written.push({ path, before: after, after: before });
    }
  } catch (error) {
    restoreFiles(where, entry, written);
    throw error;
  }
}
