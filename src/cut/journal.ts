// The record of each split or trim, written before any file changes. docs/stored-data.md describes it.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, readFields, tryStat } from '../system/files.js';
import { type Locations, splitsFolder } from '../system/locations.js';
import { isInside } from '../system/paths.js';
import { hideFromGit, removeIfEmpty, removeQuietly, writePrivate } from '../system/private-files.js';

const JOURNAL_FORMAT = 1;
const RECORD_FILE = 'split.json';
const OWN_FOLDER = /^\d{12,}$/;
const OWN_FILE = /^(?:split\.json|(?:original|result)-\d+\.md)(?:\.\d+\.partial)?$/;

const entrySchema = z.object({
  format: z.literal(JOURNAL_FORMAT),
  at: z.number(),
  /** Orders the records, since a clock can be set back. Those of release 0.1.0 have none. */
  sequence: z.optional(z.number()),
  command: z.optional(z.string()),
  project: z.string(),
  /** It changed a file that loads in every project. */
  isUserWide: z.boolean(),
  savedTokens: z.number(),
  sources: z.array(z.object({ path: z.string(), beforeDigest: z.string(), afterDigest: z.string() })),
  created: z.array(z.object({ path: z.string(), digest: z.string() })),
  /** Innermost first. */
  createdFolders: z.array(z.string()),
});
export type JournalEntry = z.infer<typeof entrySchema>;

const locateEntry = (where: Locations, at: number): string => join(splitsFolder(where), String(at));
/** The copy of `entry.sources[source]` as it was before. */
export const originalPath = (where: Locations, entry: JournalEntry, source: number): string =>
  join(locateEntry(where, entry.at), `original-${source}.md`);
/** The copy of it as memtoll left it. Release 0.1.0 kept none. */
export const resultPath = (where: Locations, entry: JournalEntry, source: number): string =>
  join(locateEntry(where, entry.at), `result-${source}.md`);

/** Oldest first. `unreadable` are the paths of records that are damaged, or from a newer memtoll. */
export function readJournal(where: Locations): { entries: JournalEntry[]; unreadable: string[] } {
  const found = listFolder(splitsFolder(where))
    .map(({ name }) => join(splitsFolder(where), name, RECORD_FILE))
    .filter((path) => tryStat(path))
    .map((path) => ({ path, entry: entrySchema.safeParse(readFields(path)).data }));
  return {
    entries: found
      .flatMap(({ entry }) => entry ?? [])
      .sort((a, b) => (a.sequence ?? 0) - (b.sequence ?? 0) || a.at - b.at),
    unreadable: found.filter(({ entry }) => !entry).map(({ path }) => path),
  };
}

export function writeEntry(
  where: Locations,
  facts: Omit<JournalEntry, 'format' | 'at' | 'sequence'>,
  copies: readonly { before: Buffer; after: Buffer }[],
): JournalEntry {
  let at = Date.now();
  while (tryStat(locateEntry(where, at))) at++;
  const sequence = (readJournal(where).entries.at(-1)?.sequence ?? 0) + 1;
  const entry: JournalEntry = { format: JOURNAL_FORMAT, at, sequence, ...facts };
  hideFromGit(splitsFolder(where));
  for (const [source, { before, after }] of copies.entries()) {
    writePrivate(originalPath(where, entry, source), before);
    writePrivate(resultPath(where, entry, source), after);
  }
  writePrivate(join(locateEntry(where, at), RECORD_FILE), JSON.stringify(entry));
  return entry;
}

function removeOwnFiles(folder: string): void {
  // The record goes first, so that it never names a copy that is gone.
  removeQuietly(join(folder, RECORD_FILE));
  for (const { name } of listFolder(folder)) if (OWN_FILE.test(name)) removeQuietly(join(folder, name));
  removeIfEmpty(folder);
}

export const removeEntry = (where: Locations, entry: JournalEntry): void =>
  removeOwnFiles(locateEntry(where, entry.at));

/** Takes a record off the list and leaves its copies. Returns their folder. */
export function forgetEntry(where: Locations, entry: JournalEntry): string {
  removeQuietly(join(locateEntry(where, entry.at), RECORD_FILE));
  return locateEntry(where, entry.at);
}

/** Deletes every record and its copies, and no file that memtoll did not make. */
export function purgeSplits(where: Locations): void {
  for (const entry of listFolder(splitsFolder(where)))
    if (entry.isDirectory() && OWN_FOLDER.test(entry.name)) removeOwnFiles(join(splitsFolder(where), entry.name));
  removeIfEmpty(splitsFolder(where));
}

/** Whether the cut changed what loads in this folder or below it. */
export const concerns = (entry: JournalEntry, folder: string): boolean =>
  entry.isUserWide || isInside(folder, entry.project) || entry.sources.some(({ path }) => isInside(path, folder));
