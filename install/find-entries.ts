// Finds the entries of a settings file that run memtoll's scripts.
import { asFields, asList, asString, type Fields } from '../src/system/json.js';
import { HOOK_BUNDLES, HOOKED_EVENTS, type HookedEvent, mentionsBundle, STATUS_LINE_BUNDLE } from './bundles.js';
import { parseOwnCommand } from './own-command.js';

export interface InstalledHook {
  event: HookedEvent;
  group: number;
  position: number;
  command: string;
  matcher?: string;
  /** Its whole entry. */
  handler: Fields;
  /** False when the user has extended the command, or has written their own around the script. */
  isOurs: boolean;
}

export const listGroups = (settings: Fields, event: string): readonly unknown[] =>
  asList(asFields(settings.hooks)[event]);

export function listInstalledHooks(settings: Fields): InstalledHook[] {
  return HOOKED_EVENTS.flatMap((event) =>
    listGroups(settings, event).flatMap((entry, group) => {
      const hooks = asList(asFields(entry).hooks);
      const shared = { event, group, matcher: asString(asFields(entry).matcher) };
      return hooks.flatMap((hook, position) => {
        const command = asString(asFields(hook).command) ?? '';
        const isOurs = parseOwnCommand(command, HOOK_BUNDLES[event]) !== undefined;
        return mentionsBundle(command, HOOK_BUNDLES[event])
          ? [{ ...shared, position, command, isOurs, handler: asFields(hook) }]
          : [];
      });
    }),
  );
}

export const findStatusLine = (settings: Fields): string | undefined => asString(asFields(settings.statusLine).command);
export const showsOurLine = (command: string | undefined): boolean => mentionsBundle(command, STATUS_LINE_BUNDLE);
export const isOurStatusLine = (command: string | undefined): boolean =>
  parseOwnCommand(command, STATUS_LINE_BUNDLE) !== undefined;

/** The part of a status line that is not memtoll's: all of it, or the command that memtoll's own runs first. */
export function findTheirLine(command: string | undefined): string | undefined {
  const own = parseOwnCommand(command, STATUS_LINE_BUNDLE);
  if (!own) return command;
  return typeof own.previous === 'object' ? own.previous.command : undefined;
}

export const hasOurEntries = (settings: Fields): boolean =>
  listInstalledHooks(settings).some((hook) => hook.isOurs) || isOurStatusLine(findStatusLine(settings));

/** True for the user's own commands too. */
export const runsOurScripts = (settings: Fields): boolean =>
  listInstalledHooks(settings).length > 0 || showsOurLine(findStatusLine(settings));

/** The names of the entries in which a command of the user's runs one of the scripts. */
export function listEmbeddingEntries(settings: Fields): string[] {
  const hooks = listInstalledHooks(settings).filter((hook) => !hook.isOurs);
  const names = [...new Set(hooks.map(({ event }) => `${event} hook`))];
  return showsOurLine(findTheirLine(findStatusLine(settings))) ? ['status line', ...names] : names;
}
