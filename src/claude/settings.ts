import { basename, join } from 'node:path';
import { readFields } from '../system/files.js';
import { type Fields, isFields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { findRepository } from '../system/repository.js';

/** Claude Code's settings files, the one that wins first. */
export const SETTINGS_SCOPES = ['managed', 'local', 'project', 'user'] as const;
export type SettingsScope = (typeof SETTINGS_SCOPES)[number];
export type ClientSettings = Record<SettingsScope, Fields>;

export const settingsPath = (scope: SettingsScope, where: Locations, project: string): string =>
  ({
    managed: join(where.managed, 'managed-settings.json'),
    local: join(project, '.claude', 'settings.local.json'),
    project: join(project, '.claude', 'settings.json'),
    user: join(where.claude, 'settings.json'),
  })[scope];

export const isLocalSettings = (path: string): boolean => basename(path) === 'settings.local.json';

/** From a subfolder or a worktree, the main repository's local file applies too, and wins. */
export function listSettingsPaths(scope: SettingsScope, where: Locations, project: string): string[] {
  const mainRoot = scope === 'local' ? findRepository(project)?.mainRoot : undefined;
  return [...new Set([project, mainRoot ?? project])].map((folder) => settingsPath(scope, where, folder));
}

/** Lists add up, objects are merged, and otherwise the later value wins. */
function mergeSettings(earlier: Fields, later: Fields): Fields {
  const merged = Object.entries(later).map(([key, value]) => {
    const before = earlier[key];
    if (Array.isArray(before) && Array.isArray(value)) return [key, [...before, ...value]];
    return [key, isFields(before) && isFields(value) ? { ...before, ...value } : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

export const readClientSettings = (where: Locations, project: string): ClientSettings =>
  Object.fromEntries(
    SETTINGS_SCOPES.map((scope) => [
      scope,
      listSettingsPaths(scope, where, project).map(readFields).reduce(mergeSettings),
    ]),
  ) as ClientSettings;

export const findSetting = (
  settings: ClientSettings,
  key: string,
  scopes: readonly SettingsScope[] = SETTINGS_SCOPES,
): unknown => scopes.map((scope) => settings[scope][key]).find((value) => value !== undefined);

/** Whether an on/off variable is on, in the environment or in the `env` block of any settings file. */
export function isSwitchedOn(name: string, where: Locations, settings: ClientSettings): boolean {
  const values = [
    ...SETTINGS_SCOPES.map((scope) => (settings[scope].env as Fields | undefined)?.[name]),
    where.env[name],
  ];
  return /^(?:1|true|yes|on)$/i.test(String(values.find((value) => value !== undefined)));
}
