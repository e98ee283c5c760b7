import { lstatSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import * as z from 'zod/mini';
import { readClientSettings, type SettingsScope, settingsPath } from '../src/claude/settings.js';
import { computeDigest } from '../src/system/digest.js';
import { MemtollError } from '../src/system/errors.js';
import { requireUntracked } from '../src/system/git-exclude.js';
import { type JsonFile, readJsonFile } from '../src/system/json-file.js';
import type { Locations } from '../src/system/locations.js';
import { HOOKED_EVENTS } from './bundles.js';
import type { PreviousLine, Runtime } from './commands.js';
import { addEntries, parseSettings, removeEntries } from './entries.js';
import { findStatusLine, findTheirLine, hasOurEntries } from './find-entries.js';
import { readReceipt } from './receipts.js';
import { chooseToolFilter, type ToolFilter } from './tool-filter.js';

export type InstallScope = Exclude<SettingsScope, 'managed'>;

/** A change to one settings file. `undefined` stands for no file. */
export interface SettingsChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

const editedParts = z.object({
  hooks: z.nullish(
    z.object(Object.fromEntries(HOOKED_EVENTS.map((event) => [event, z.nullish(z.array(z.unknown()))]))),
  ),
  statusLine: z.nullish(z.object({ command: z.optional(z.string()) })),
});

function readSettings(path: string): JsonFile {
  const file = readJsonFile(path);
  const [issue] = editedParts.safeParse(file.value).error?.issues ?? [];
  if (!issue) return file;
  const key = String(issue.path.at(-1));
  const lines = (file.text ?? '').slice(0, file.text?.indexOf(`"${key}"`)).split('\n');
  const expected = issue.code === 'invalid_type' ? issue.expected : 'valid';
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  throw new MemtollError(
    `${path}: ${place}: "${issue.path.join('.')}" must be a JSON ${expected}. Mend that and run again. The file was not changed.`,
  );
}

function describeRuntime({ env, home, state }: Locations): Runtime {
  // A shell would not read a relative CLAUDE_CONFIG_DIR, or one with a tilde, as memtoll does.
  const isDefault = !env.MEMTOLL_HOME && isAbsolute(env.CLAUDE_CONFIG_DIR || home);
  return { platform: process.platform, home, stateFolder: isDefault ? undefined : state };
}

/** In the home folder, the project's file is the user's own. */
export const isSharedFile = (where: Locations, scope: InstallScope, project: string): boolean =>
  scope === 'project' && settingsPath(scope, where, project) !== settingsPath('user', where, project);

function findWiderLine(where: Locations, scope: InstallScope, project: string): PreviousLine | undefined {
  if (scope !== 'local') return undefined;
  const settings = readClientSettings(where, project);
  const command = findTheirLine(findStatusLine(settings.project));
  if (command) return { command, isInherited: true };
  return findTheirLine(findStatusLine(settings.user)) ? 'user' : undefined;
}

export function planInstall(where: Locations, scope: InstallScope, project: string): SettingsChange & ToolFilter {
  if (where.otherFolders?.length)
    throw new MemtollError(
      `CLAUDE_CONFIG_DIR lists several folders, but Claude Code reads it as one. Set it to one folder and run install for each; the config key "from" adds the others to reports. Nothing was changed.`,
    );
  const path = settingsPath(scope, where, project);
  const { text } = readSettings(path);
  const filter = chooseToolFilter(where, path, project);
  if (scope === 'local') requireUntracked(path);
  const entries = {
    filter,
    isShared: isSharedFile(where, scope, project),
    runtime: describeRuntime(where),
    widerLine: findWiderLine(where, scope, project),
  };
  return { ...filter, path, before: text, after: addEntries(text ?? '', entries) };
}

/** The file as it would be without memtoll: the very bytes that we found, if nobody has edited it since. */
export function restoreText(where: Locations, path: string, text: string | undefined): string | undefined {
  if (text === undefined || !hasOurEntries(parseSettings(text))) return text;
  const receipt = readReceipt(where, path);
  if (receipt?.installedDigest === computeDigest(text)) return receipt.original ?? undefined;
  return removeEntries(text, parseSettings(receipt?.original ?? undefined));
}

function isLinked(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isSymbolicLink() || stats.nlink > 1;
}

export function planUninstall(
  where: Locations,
  scope: InstallScope,
  project: string,
): SettingsChange & { hasReceipt: boolean } {
  const path = settingsPath(scope, where, project);
  const { text } = readSettings(path);
  // A file that memtoll made, and that the user has since linked into their dotfiles, is emptied and kept.
  const after = restoreText(where, path, text) ?? (text !== undefined && isLinked(path) ? '{}\n' : undefined);
  return { path, before: text, after, hasReceipt: readReceipt(where, path) !== undefined };
}
