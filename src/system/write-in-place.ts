// A file that cannot be swapped for a new one is written over. A kill can tear it, so both versions are saved first.

import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readBytes, readFields } from './files.js';
import { hashText } from './hash.js';
import type { Locations } from './locations.js';
import { hideFromGit, removeIfEmpty, removeQuietly, writePrivate } from './private-files.js';

const FORMAT = 1;

const notesFolder = (where: Locations): string => join(where.state, 'writing');

function writeOver(path: string, bytes: Buffer): void {
  writeFileSync(path, bytes, { flag: 'r+', flush: true });
  truncateSync(path, bytes.length);
}

export function writeInPlace(path: string, after: Buffer, where: Locations): void {
  const before = readFileSync(path);
  const note = join(notesFolder(where), `${hashText(path)}.json`);
  hideFromGit(notesFolder(where));
  writePrivate(
    note,
    JSON.stringify({ format: FORMAT, path, before: before.toString('base64'), after: after.toString('base64') }),
  );
  try {
    writeOver(path, after);
  } catch (error) {
    writeOver(path, before);
    throw error;
  }
  removeQuietly(note);
  removeIfEmpty(notesFolder(where));
}

/** A torn file starts as the new version and ends as the old one. Any other change is the user's own. */
function isTorn(now: Buffer, before: Buffer, after: Buffer): boolean {
  const tear = now.findIndex((byte, at) => byte !== after[at]);
  return (
    !now.equals(before) &&
    !now.equals(after) &&
    now.length >= before.length &&
    (tear < 0 || now.subarray(tear).equals(before.subarray(tear)))
  );
}

/** Puts back each file that a killed run left half written, and gives their paths. */
export function mendTornFiles(where: Locations): string[] {
  const mended: string[] = [];
  for (const { name } of listFolder(notesFolder(where))) {
    const { format, path, before, after } = readFields(join(notesFolder(where), name));
    if (format !== FORMAT || typeof path !== 'string') continue;
    const [now, original] = [readBytes(path), Buffer.from(String(before), 'base64')];
    if (now && isTorn(now, original, Buffer.from(String(after), 'base64'))) {
      writeOver(path, original);
      mended.push(path);
    }
    removeQuietly(join(notesFolder(where), name));
    removeIfEmpty(notesFolder(where));
  }
  return mended;
}
