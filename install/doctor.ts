// Finds whatever would leave the status line blank or the hook log empty.

import { isTrusted } from '../src/claude/client-state.js';
import {
  type ClientSettings,
  readClientSettings,
  SETTINGS_SCOPES,
  type SettingsScope,
  settingsPath,
} from '../src/claude/settings.js';
import { readConfig } from '../src/config/read-config.js';
import { errorText } from '../src/system/errors.js';
import { readJsonFile } from '../src/system/json-file.js';
import type { Locations } from '../src/system/locations.js';
import { HOOKED_EVENTS } from './bundles.js';
import {
  findStatusLine,
  type InstalledHook,
  isOurStatusLine,
  listInstalledHooks,
  runsOurScripts,
  showsOurLine,
} from './find-entries.js';
import { kitFolderPath, listOutdatedFiles } from './kit-files.js';
import { chooseMatcher, findMissedTool } from './matcher.js';
import { probeCommand } from './probe.js';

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

function findOffSwitch(settings: ClientSettings, findPath: (scope: SettingsScope) => string): string | undefined {
  const deciding = (['managed', 'local', 'user', 'project'] as const).find(
    (scope) =>
      settings[scope].disableAllHooks === true && (scope === 'managed' || settings.local.disableAllHooks !== false),
  );
  if (deciding) return `"disableAllHooks" in ${findPath(deciding)} turns off the hooks and the status line. Remove it.`;
  return settings.managed.allowManagedHooksOnly === true
    ? `"allowManagedHooksOnly" in ${findPath('managed')} blocks them. Ask your administrator.`
    : undefined;
}

type ScopedHook = InstalledHook & { scope: SettingsScope };

function examineMatcher(where: Locations, project: string, { scope, matcher, isOurs }: ScopedHook): Checkup {
  const path = settingsPath(scope, where, project);
  const choice = chooseMatcher(where, path, project);
  const install = `Run "memtoll install${scope === 'user' ? '' : ` --scope ${scope}`}".`;
  if (isOurs && matcher && choice.earlierMatchers.includes(matcher)) {
    const stale = `the one in ${path} misses some memory servers, so their calls are not timed. ${install}`;
    return verdict('Tool matcher', matcher === choice.matcher ? undefined : stale, 'current');
  }
  const missed = findMissedTool(matcher, choice.memoryServers);
  const problem = missed && `your own in ${path} misses ${missed}. Add it, or delete that hook. ${install}`;
  return verdict('Tool matcher', problem, matcher === choice.matcher ? 'current' : 'your own');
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
    const isFromProject =
      scope !== 'managed' &&
      scope !== 'user' &&
      settingsPath(scope, where, project) !== settingsPath('user', where, project);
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

export async function examineInstall(where: Locations, project: string, shippedFolder: string): Promise<Checkup[]> {
  const findPath = (scope: SettingsScope): string => settingsPath(scope, where, project);
  const settings = readClientSettings(where, project);
  const invalid = SETTINGS_SCOPES.map((scope) => findProblem(() => readJsonFile(findPath(scope)))).find(Boolean);
  const installed = SETTINGS_SCOPES.filter((scope) => runsOurScripts(settings[scope]));
  const checkups = [
    verdict('Settings', invalid, 'valid'),
    verdict(
      'Config',
      findProblem(() => readConfig(where, project)),
      'valid',
    ),
    verdict(
      'Install',
      installed.length > 0
        ? undefined
        : `memtoll is not installed in ${findPath('user')} or this project. ${REINSTALL}`,
      installed.map(findPath).join(', '),
    ),
  ];
  if (installed.length === 0) return checkups;

  const winner = SETTINGS_SCOPES.find((scope) => findStatusLine(settings[scope]) !== undefined);
  const line = winner && findStatusLine(settings[winner]);
  const mend =
    { user: REINSTALL, managed: 'Ask your administrator.' }[winner as string] ??
    'Run "memtoll install --scope local" here to show both.';
  const hidden = winner
    ? `the statusLine in ${findPath(winner)} hides memtoll's. ${mend}`
    : `none is set. ${REINSTALL}`;
  const outdated = listOutdatedFiles(where, shippedFolder);
  const hooks = installed.flatMap((scope) => listInstalledHooks(settings[scope]).map((hook) => ({ ...hook, scope })));
  const toolHook = hooks.find(({ event }) => event === 'PostToolUse');
  return [
    ...checkups,
    verdict('Hooks enabled', findOffSwitch(settings, findPath), 'yes'),
    verdict('Status line', showsOurLine(line) ? undefined : hidden, 'shown in this folder'),
    verdict(
      'Scripts',
      outdated.length > 0
        ? `${outdated.join(', ')} in ${kitFolderPath(where)}: missing or from another version. ${REINSTALL}`
        : undefined,
      'current',
    ),
    ...(toolHook ? [examineMatcher(where, project, toolHook)] : []),
    ...(await examineCommands(where, project, hooks, winner && line ? { command: line, scope: winner } : undefined)),
  ];
}
