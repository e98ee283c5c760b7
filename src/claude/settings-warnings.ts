import { join } from 'node:path';
import { readFields, readText, tryStat } from '../system/files.js';
import { isFields, parseJson } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { listSettingsPaths, SETTINGS_SCOPES } from './settings.js';

/** Says why the settings in a file that exists do not apply. `text` is `undefined` if it cannot be read. */
export function warnOfBadSettings(path: string, text: string | undefined): string[] {
  if (text === undefined) return [`Cannot read ${path}, so its settings are left out. Check its permissions and size.`];
  if (text.trim() === '') return [];
  const settings = parseJson(text);
  if (!isFields(settings))
    return [`${path} is not a valid JSON object, so its settings are left out. Look for comments and trailing commas.`];
  return Array.isArray(settings.claudeMdExcludes ?? [])
    ? []
    : [`"claudeMdExcludes" in ${path} excludes nothing, since it is not a list. Put the globs inside [ ].`];
}

/** Policies that reach Claude Code by other ways than a file of settings. */
export function listUnreadPolicies(where: Locations): string[] {
  const profile = '/Library/Managed Preferences/com.anthropic.claudecode.plist';
  const fromServer = join(where.claude, 'remote-settings.json');
  return [
    ...(process.platform === 'darwin' && tryStat(profile) ? [`the device profile ${profile}`] : []),
    ...(Object.keys(readFields(fromServer)).length > 0 ? ["your organisation's settings on claude.ai"] : []),
  ];
}

export const listSettingsWarnings = (where: Locations, project: string): string[] => [
  ...[...new Set(SETTINGS_SCOPES.flatMap((scope) => listSettingsPaths(scope, where, project)))].flatMap((path) =>
    tryStat(path) ? warnOfBadSettings(path, readText(path)) : [],
  ),
  ...listUnreadPolicies(where).map(
    (source) =>
      `memtoll does not read ${source}, which may change what loads. "/status" in Claude Code shows what applies.`,
  ),
];
