// Finds whatever would leave the status line blank or the hook log empty.

import { join } from 'node:path';
import { isTrusted } from '../src/claude/client-state.js';
import { listEnabledPlugins, type Plugin } from '../src/claude/plugins.js';
import {
  type ClientSettings,
  findSettingPath,
  listSettingsPaths,
  readClientSettings,
  SETTINGS_SCOPES,
  type SettingsScope,
  settingsPath,
} from '../src/claude/settings.js';
import { readConfig } from '../src/config/read-config.js';
import { createToolMatcher } from '../src/memory/servers.js';
import { errorText } from '../src/system/errors.js';
import { tryStat } from '../src/system/files.js';
import { asFields } from '../src/system/json.js';
import { readJsonFile } from '../src/system/json-file.js';
import type { Locations } from '../src/system/locations.js';
import { groupBy } from '../src/system/statistics.js';
import { HOOK_BUNDLES, HOOKED_EVENTS } from './bundles.js';
import { NODE_FOLDER_FILE } from './commands.js';
import {
  findStatusLine,
  type InstalledHook,
  isOurStatusLine,
  listInstalledHooks,
  runsOurScripts,
  showsOurLine,
} from './find-entries.js';
import { kitFolderPath, listOutdatedFiles } from './kit-files.js';
import { isSharedFile } from './plan.js';
import { probeCommand } from './probe.js';
import { chooseToolFilter, findMissedTool, isFilterCurrent, isOwnFilter, readWatched } from './tool-filter.js';

export interface Checkup {
  subject: string;
  isOk: boolean;
  detail: string;
}

const REINSTALL = 'Run "memtoll install".';
const NOT_TRIED = 'runs inside your own command, which was not tried';
const NOT_TRUSTED =
  'not tried, since you have not trusted this folder. Run "claude" here once, and accept the question';

export const verdict = (subject: string, problem: string | undefined, fine: string): Checkup => ({
  subject,
  isOk: !problem,
  detail: problem ?? fine,
});

function findProblem(read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    return errorText(error);
  }
}

function findOffSwitch(
  settings: ClientSettings,
  findPath: (scope: SettingsScope, key: string) => string,
): string | undefined {
  const deciding = (['managed', 'local', 'user', 'project'] as const).find(
    (scope) =>
      settings[scope].disableAllHooks === true && (scope === 'managed' || settings.local.disableAllHooks !== false),
  );
  if (deciding)
    return `"disableAllHooks" in ${findPath(deciding, 'disableAllHooks')} turns off the hooks and the status line. Remove it.`;
  return settings.managed.allowManagedHooksOnly === true
    ? `"allowManagedHooksOnly" in ${findPath('managed', 'allowManagedHooksOnly')} blocks them. Ask your administrator.`
    : undefined;
}

type ScopedHook = InstalledHook & { scope: SettingsScope };

function examineFilter(where: Locations, project: string, hooks: readonly ScopedHook[]): Checkup {
  const { scope } = hooks[0] as ScopedHook;
  const own = hooks.filter((hook) => hook.scope === scope);
  const path = settingsPath(scope, where, project);
  const filter = chooseToolFilter(where, path, project);
  const install = `Run "memtoll install${scope === 'user' ? '' : ` --scope ${scope}`}".`;
  if (isOwnFilter(own, filter)) {
    const stale = `the one in ${path} is out of date: it misses some memory servers or pointed files, or starts Node for nothing. ${install}`;
    return verdict('Tool matcher', isFilterCurrent(own, filter) ? undefined : stale, 'current');
  }
  const missed = findMissedTool(
    own.map(({ matcher }) => matcher),
    filter.memoryServers,
  );
  const problem = missed && `your own in ${path} misses ${missed}. Add it, or delete that hook. ${install}`;
  return verdict('Tool matcher', problem, 'your own');
}

/** A plugin's filter is the same for everyone. */
function examinePluginFilter(where: Locations, project: string): Checkup {
  const { memoryServers, pathParts } = readWatched(where, project);
  const misses = pathParts.length > 0 || findMissedTool([createToolMatcher([])], memoryServers);
  const problem = `the plugin's cannot follow "pointed" or "memoryServers" in your config, so those calls are counted but not timed. ${REINSTALL}`;
  return verdict('Tool matcher', misses ? problem : undefined, 'current');
}

async function examineCommands(
  where: Locations,
  project: string,
  hooks: readonly ScopedHook[],
  line: { command: string; scope: SettingsScope } | undefined,
): Promise<Checkup[]> {
  const probe = async (
    subject: string,
    { command, scope, isOurs }: Pick<ScopedHook, 'command' | 'scope' | 'isOurs'>,
    fine: string,
  ): Promise<Checkup> => {
    const isFromProject = scope === 'project' || scope === 'local';
    if (!isOurs) return verdict(subject, undefined, NOT_TRIED);
    if (isFromProject && !isTrusted(where, project)) return verdict(subject, undefined, NOT_TRUSTED);
    const cause = await probeCommand(where, project, command);
    return verdict(subject, cause && `${cause}. ${REINSTALL}`, fine);
  };
  const checkups = HOOKED_EVENTS.map(async (event) => {
    const hook = hooks.find((each) => each.event === event);
    return hook
      ? probe(`${event} hook`, hook, 'runs and logs')
      : verdict(`${event} hook`, `not in the settings. ${REINSTALL}`, '');
  });
  if (line && showsOurLine(line.command))
    checkups.push(probe('Status line command', { ...line, isOurs: isOurStatusLine(line.command) }, 'runs and prints'));
  return Promise.all(checkups);
}

/** The client runs a command once however many files name it, but each spelling of it by itself. */
function examineRepeats(hooks: readonly ScopedHook[], findPath: (scope: SettingsScope) => string): Checkup {
  const repeats = [...groupBy(hooks, ({ event }) => event)].flatMap(([event, same]) => {
    const files = [...new Set(same.map(({ scope }) => findPath(scope)))];
    return new Set(same.map(({ command }) => command)).size > 1 ? `${event} (${files.join(', ')})` : [];
  });
  return verdict(
    'Hooks run once',
    repeats.length > 0 ? `these run twice: ${repeats.join('; ')}. Delete one of each.` : undefined,
    'yes',
  );
}

function examinePlugin({ folder }: Plugin): Checkup {
  const missing = Object.values(HOOK_BUNDLES).some((name) => !tryStat(join(folder, 'kit', name)));
  return verdict(
    'Plugin',
    missing ? `its scripts are not in ${folder}. Install it from a built package.` : undefined,
    folder,
  );
}

export interface Installation {
  checkups: Checkup[];
  /** When the hooks were last installed, and whether for every project. Absent when they are not. */
  hooks?: { since: number; isEverywhere: boolean };
}

export async function examineInstall(where: Locations, project: string, shippedFolder: string): Promise<Installation> {
  const findPath = (scope: SettingsScope, key: string = 'hooks'): string => findSettingPath(scope, key, where, project);
  const settings = readClientSettings(where, project);
  const scopes = SETTINGS_SCOPES.filter((scope) => scope !== 'project' || isSharedFile(where, scope, project));
  const paths = scopes.flatMap((scope) => listSettingsPaths(scope, where, project));
  const installed = scopes.filter((scope) => runsOurScripts(settings[scope]));
  const plugin = listEnabledPlugins(where, project, settings).find(({ name }) => name === 'memtoll');
  const places = [...installed.map((scope) => findPath(scope)), ...(plugin ? ['the plugin'] : [])];
  const checkups = [
    verdict('Settings', paths.map((path) => findProblem(() => readJsonFile(path))).find(Boolean), 'valid'),
    verdict(
      'Config',
      findProblem(() => readConfig(where, project)),
      'valid',
    ),
    verdict(
      'Install',
      places.length > 0 ? undefined : `memtoll is not installed in ${findPath('user')} or this project. ${REINSTALL}`,
      places.join(', '),
    ),
  ];
  if (places.length === 0) return { checkups };
  checkups.push(
    verdict('Hooks enabled', findOffSwitch(settings, findPath), 'yes'),
    ...(plugin ? [examinePlugin(plugin)] : []),
  );
  const marker =
    installed.length > 0
      ? join(kitFolderPath(where), NODE_FOLDER_FILE)
      : join(where.claude, 'plugins', 'installed_plugins.json');
  const isEverywhere =
    installed.includes('user') || Boolean(plugin && asFields(settings.user.enabledPlugins)[plugin.id]);
  const hookFacts = { since: tryStat(marker)?.mtimeMs ?? Date.now(), isEverywhere };
  if (installed.length === 0) return { checkups: [...checkups, examinePluginFilter(where, project)], hooks: hookFacts };
  const winner = scopes.find((scope) => findStatusLine(settings[scope]) !== undefined);
  const line = winner && findStatusLine(settings[winner]);
  const mend =
    { user: REINSTALL, managed: 'Ask your administrator.' }[winner as string] ??
    'Run "memtoll install --scope local" here to show both.';
  const hidden = winner
    ? `the statusLine in ${findPath(winner, 'statusLine')} hides memtoll's. ${mend}`
    : `none is set. ${REINSTALL}`;
  // A file that a team shares gets the hooks alone.
  const isLineExpected = installed.some((scope) => scope !== 'project');
  const outdated = listOutdatedFiles(where, shippedFolder);
  const hooks = installed.flatMap((scope) => listInstalledHooks(settings[scope]).map((hook) => ({ ...hook, scope })));
  const toolHooks = hooks.filter(({ event }) => event === 'PostToolUse');
  checkups.push(
    showsOurLine(line) || isLineExpected
      ? verdict('Status line', showsOurLine(line) ? undefined : hidden, 'shown in this folder')
      : verdict('Status line', undefined, 'not installed. "memtoll install" adds it for you'),
    verdict(
      'Scripts',
      outdated.length > 0
        ? `${outdated.join(', ')} in ${kitFolderPath(where)}: missing or from another version. ${REINSTALL}`
        : undefined,
      'current',
    ),
    examineRepeats(hooks, findPath),
    ...(toolHooks.length > 0 ? [examineFilter(where, project, toolHooks)] : []),
    ...(await examineCommands(where, project, hooks, winner && line ? { command: line, scope: winner } : undefined)),
  );
  return { checkups, hooks: hookFacts };
}
