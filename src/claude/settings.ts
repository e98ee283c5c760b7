import { basename, join } from 'node:path';
import { listFolder, readFields } from '../system/files.js';
import { asFields, type Fields, isFields } from '../system/json.js';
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

/** The later file wins. From a subfolder or a worktree, the main repository's local file applies too. */
export function listSettingsPaths(scope: SettingsScope, where: Locations, project: string): string[] {
  const mainRoot = scope === 'local' ? findRepository(project)?.mainRoot : undefined;
  const dropInFolder = join(where.managed, 'managed-settings.d');
  const dropIns =
    scope === 'managed'
      ? listFolder(dropInFolder)
          .map(({ name }) => name)
          .filter((name) => /^[^.].*\.json$/.test(name))
      : [];
  return [
    ...[...new Set([project, mainRoot ?? project])].map((folder) => settingsPath(scope, where, folder)),
    ...dropIns.sort().map((name) => join(dropInFolder, name)),
  ];
}

/** The file of a scope that decides a setting. */
export const findSettingPath = (scope: SettingsScope, key: string, where: Locations, project: string): string =>
  listSettingsPaths(scope, where, project).findLast((path) => key in readFields(path)) ??
  settingsPath(scope, where, project);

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

/** A variable as Claude Code sees it: from the `env` block of a settings file, or else from the environment. */
export function findVariable(name: string, where: Locations, settings: ClientSettings): string | undefined {
  const value = [...SETTINGS_SCOPES.map((scope) => asFields(settings[scope].env)[name]), where.env[name]].find(
    (each) => each !== undefined,
  );
  return value === undefined ? undefined : String(value);
}

/** `undefined` when the variable says neither on nor off. */
export function readSwitch(name: string, where: Locations, settings: ClientSettings): boolean | undefined {
  const value = findVariable(name, where, settings)?.trim() ?? '';
  return /^(?:1|true|yes|on)$/i.test(value) || (/^(?:0|false|no|off)$/i.test(value) ? false : undefined);
}
