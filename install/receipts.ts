import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, readFields } from '../src/system/files.js';
import { hashText } from '../src/system/hash.js';
import type { Locations } from '../src/system/locations.js';
import { hideFromGit, writePrivate } from '../src/system/private-files.js';

const receiptSchema = z.object({
  format: z.literal(1),
  settingsPath: z.string(),
  /** `null` when there was no file. */
  original: z.nullable(z.string()),
  installedDigest: z.string(),
  /** The PostToolUse matcher that was written, and what the config added to the filter. Earlier releases kept less. */
  matcher: z.optional(z.string()),
  memoryServers: z.optional(z.array(z.string())),
  pathParts: z.optional(z.array(z.string())),
});
export type Receipt = z.infer<typeof receiptSchema>;

const receiptsFolder = (where: Locations): string => join(where.state, 'installs');
export const receiptPath = (where: Locations, settingsPath: string): string =>
  join(receiptsFolder(where), `${hashText(settingsPath)}.json`);

const parseReceipt = (path: string): Receipt | undefined => receiptSchema.safeParse(readFields(path)).data;

export const readReceipt = (where: Locations, settingsPath: string): Receipt | undefined =>
  parseReceipt(receiptPath(where, settingsPath));

export const listReceiptFiles = (where: Locations): string[] =>
  listFolder(receiptsFolder(where))
    .map(({ name }) => join(receiptsFolder(where), name))
    .filter(parseReceipt);

export const listReceipts = (where: Locations): Receipt[] =>
  listReceiptFiles(where).flatMap((path) => parseReceipt(path) ?? []);

export function writeReceipt(where: Locations, receipt: Omit<Receipt, 'format'>): void {
  hideFromGit(receiptsFolder(where));
  writePrivate(receiptPath(where, receipt.settingsPath), JSON.stringify({ format: 1, ...receipt }));
}

const backupsFolder = (where: Locations): string => join(where.state, 'backups');
const BACKUP_NAME = /^\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z-settings(?:\.local)?\.json$/;

/** A plain copy, for a person to restore by hand. */
export function backUp(where: Locations, settingsPath: string, text: string): string {
  const path = join(backupsFolder(where), `${new Date().toISOString().replaceAll(':', '')}-${basename(settingsPath)}`);
  hideFromGit(backupsFolder(where));
  writePrivate(path, text);
  return path;
}

export const listBackups = (where: Locations): string[] =>
  listFolder(backupsFolder(where))
    .filter(({ name }) => BACKUP_NAME.test(name))
    .map(({ name }) => join(backupsFolder(where), name));
