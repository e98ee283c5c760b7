// The temporary folder of one trial. It can hold copies of secrets, so one that a killed trial left is removed too.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TRIAL_FOLDER_PREFIX } from '../history/trials.js';
import { errorCode } from '../system/errors.js';
import { listFolder, readText, resolveLinks, tryStat } from '../system/files.js';
import { DAY_MS } from '../system/time.js';

const OWNER_FILE = 'owner';
/** Longer than any run may take. The process id may since have gone to another program. */
const ABANDONED_AFTER_MS = 3 * DAY_MS;

export const removeFolder = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 });

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

function isAbandoned(folder: string): boolean {
  const stats = tryStat(folder);
  if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  const owner = Number(readText(join(folder, OWNER_FILE)));
  const isOld = stats.mtimeMs < Date.now() - ABANDONED_AFTER_MS;
  return owner > 0 ? isOld || hasEnded(owner) : isOld && tryStat(join(folder, 'snapshot')) !== undefined;
}

export function makeScratchFolder(): string {
  const parent = resolveLinks(tmpdir());
  for (const entry of listFolder(parent))
    if (entry.isDirectory() && entry.name.startsWith(TRIAL_FOLDER_PREFIX) && isAbandoned(join(parent, entry.name)))
      removeFolder(join(parent, entry.name));
  const folder = mkdtempSync(join(parent, TRIAL_FOLDER_PREFIX));
  writeFileSync(join(folder, OWNER_FILE), String(process.pid));
  return folder;
}
