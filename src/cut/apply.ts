// Each step leaves every line on disk: the journal first, then the files that gain text, and those that lose it last.
import { rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isLocalSettings } from '../claude/settings.js';
import type { Project } from '../project/project.js';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { readBytes, resolveLinks, tryStat } from '../system/files.js';
import { excludeFromGit, forgetExcluded } from '../system/git-exclude.js';
import type { Locations } from '../system/locations.js';
import { removeIfEmpty } from '../system/private-files.js';
import { listAncestors } from '../system/repository.js';
import { createFile, removeStaging, replaceFile } from '../system/user-files.js';
import type { Cut, FileChange } from './cut.js';
import { type JournalEntry, removeEntry, writeEntry } from './journal.js';
import { forgetPreview } from './previews.js';

/** Puts each file in its `after` state, and closes the record. Files are restored before any is deleted. */
export function restoreFiles(where: Locations, entry: JournalEntry, changes: readonly FileChange[]): void {
  for (const { path, after } of changes) if (after) replaceFile(path, after, where);
  // A .gitignore goes last, and only once its folder holds no private text.
  for (const { path, after } of changes) if (!after && basename(path) !== '.gitignore') rmSync(path, { force: true });
  for (const { path } of [...entry.sources, ...entry.created]) removeStaging(dirname(resolveLinks(path)));
  for (const { path } of entry.created) if (isLocalSettings(path)) forgetExcluded(path, where);
  entry.createdFolders.forEach(removeIfEmpty);
  removeEntry(where, entry);
}

export function applyCut(
  { where, folder }: Project,
  command: 'split' | 'trim',
  { changes, moves, files, savedTokens }: Cut,
): void {
  // Claude Code soon adds to a new settings file, so undo needs a copy of that too.
  const newSettings = changes.flatMap(({ path, before, after }) =>
    !before && after && path.endsWith('.json') ? [{ path, before: Buffer.alloc(0), after }] : [],
  );
  const sources = changes.flatMap(({ path, before, after }) => (before && after ? [{ path, before, after }] : []));
  const created = changes.flatMap(({ path, before, after, mode }) => (!before && after ? [{ path, after, mode }] : []));
  for (const { path, before } of sources) {
    if (!readBytes(path)?.equals(before))
      throw new MemtollError(`${path} changed since the preview. Nothing was written; run the command again.`);
  }
  const missingFolders = [...new Set(created.flatMap(({ path }) => listAncestors(dirname(path))))].filter(
    (each) => !tryStat(each),
  );
  const facts = {
    command,
    project: folder,
    isUserWide: moves.some(({ isEverywhere }) => isEverywhere),
    savedTokens,
    sources: [...sources, ...newSettings].map(({ path, before, after }) => ({
      path,
      beforeDigest: computeDigest(before),
      afterDigest: computeDigest(after),
    })),
    created: created.map(({ path, after }) => ({ path, digest: computeDigest(after) })),
    createdFolders: missingFolders.sort().reverse(),
  };
  const entry = writeEntry(where, facts, [...sources, ...newSettings]);
  const isCut = (path: string): number => Number(files.some(({ file }) => file.source.path === path));
  const written: FileChange[] = [];
  try {
    for (const { path } of changes) if (isLocalSettings(path)) excludeFromGit(path, where);
    for (const { path, after, mode } of created) {
      createFile(path, after, mode);
      written.push({ path, before: after, after: undefined });
    }
    for (const { path, before, after } of sources.toSorted((a, b) => isCut(a.path) - isCut(b.path))) {
      replaceFile(path, after, where);
      written.push({ path, before: after, after: before });
      forgetPreview(where, path);
    }
  } catch (error) {
    restoreFiles(where, entry, written);
    throw error;
  }
}
