import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isLocalSettings, SETTINGS_SCOPES, settingsPath } from '../src/claude/settings.js';
import { computeDigest } from '../src/system/digest.js';
import { MemtollError } from '../src/system/errors.js';
import { readFields, readText } from '../src/system/files.js';
import { excludeFromGit, forgetExcluded } from '../src/system/git-exclude.js';
import type { Locations } from '../src/system/locations.js';
import { removeIfEmpty, removeQuietly } from '../src/system/private-files.js';
import { replaceFile } from '../src/system/user-files.js';
import { parseSettings } from './entries.js';
import { runsOurScripts } from './find-entries.js';
import { updateKit } from './kit-files.js';
import { restoreText, type SettingsChange } from './plan.js';
import { backUp, listReceipts, readReceipt, receiptPath, writeReceipt } from './receipts.js';
import type { ToolFilter } from './tool-filter.js';

/** Returns where the backup is. */
function changeSettings(
  where: Locations,
  { path, before, after }: SettingsChange,
  beforeWriting?: () => void,
): string | undefined {
  if (before === after) return undefined;
  if (readText(path) !== before)
    throw new MemtollError(`${path} changed while memtoll was waiting. Nothing was written; run the command again.`);
  const backup = before === undefined ? undefined : backUp(where, path, before);
  beforeWriting?.();
  if (after === undefined) rmSync(path);
  else replaceFile(path, after, where);
  return backup;
}

export function applyInstall(
  where: Locations,
  plan: SettingsChange & ToolFilter,
  shippedFolder: string,
): string | undefined {
  const { path, before, after = '', matcher, memoryServers, pathParts } = plan;
  const original = restoreText(where, path, before) ?? null;
  const record = (): void =>
    writeReceipt(where, {
      settingsPath: path,
      original,
      installedDigest: computeDigest(after),
      matcher,
      memoryServers,
      pathParts,
    });
  updateKit(where, shippedFolder);
  if (isLocalSettings(path)) excludeFromGit(path, where);
  // Synced or committed settings can be right already. The receipt then says that they use these scripts.
  if (before === after && !readReceipt(where, path)) record();
  return changeSettings(where, plan, record);
}

/** The settings files, other than `path`, that still run the scripts. */
export function listOtherInstalls(where: Locations, path: string, project: string): string[] {
  const known = [
    ...listReceipts(where).map((receipt) => receipt.settingsPath),
    // A committed file without a receipt is the team's, and does nothing once the scripts are gone.
    ...SETTINGS_SCOPES.filter((scope) => scope !== 'project').map((scope) => settingsPath(scope, where, project)),
  ];
  return [...new Set(known)].filter((each) => each !== path && runsOurScripts(readFields(each)));
}

/** The receipt stays while a command of the user's in this file runs the scripts. */
export function applyUninstall(where: Locations, plan: SettingsChange): void {
  changeSettings(where, plan);
  if (isLocalSettings(plan.path)) forgetExcluded(plan.path, where);
  if (runsOurScripts(parseSettings(plan.after))) return;
  removeQuietly(receiptPath(where, plan.path));
  removeIfEmpty(dirname(receiptPath(where, plan.path)));
}
