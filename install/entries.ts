// Adds memtoll's entries to the text of a settings file, or takes them out.
import { asFields, type Fields, parseJson } from '../src/system/json.js';
import { removeValue, setValue } from '../src/system/json-edit.js';
import { HOOK_BUNDLES, HOOKED_EVENTS, type HookedEvent, STATUS_LINE_BUNDLE } from './bundles.js';
import { buildCommand, type PreviousLine, type Runtime } from './commands.js';
import { findStatusLine, type InstalledHook, listGroups, listInstalledHooks, showsOurLine } from './find-entries.js';
import { parseOwnCommand } from './own-command.js';

const TIMEOUT_SECONDS = 5;

export interface Entries {
  runtime: Runtime;
  matcher: string;
  /** The matchers that earlier installs wrote. Any other is the user's, and stays. */
  earlierMatchers: readonly (string | undefined)[];
  /** The status line of a wider scope, which one set in this file would hide. */
  widerLine?: PreviousLine;
  /** A status line in a file that a team shares would hide each teammate's own. */
  isShared: boolean;
}

export const parseSettings = (text: string | undefined): Fields => asFields(parseJson(text ?? ''));

/** One hook's entry in a settings file or a plugin. */
export function buildHookGroup(event: HookedEvent, command: string, matcher: string): Fields {
  const hook = { type: 'command', command };
  // A tool call must never wait. The other events stay synchronous, because a short run exits before an async hook has logged.
  if (event === 'PostToolUse') return { matcher, hooks: [{ ...hook, async: true }] };
  // A timeout on SessionEnd would raise the time that the client waits for everyone's hooks.
  return { hooks: [event === 'SessionEnd' ? hook : { ...hook, timeout: TIMEOUT_SECONDS }] };
}

function addHook(text: string, event: HookedEvent, { runtime, matcher }: Entries): string {
  const group = buildHookGroup(event, buildCommand(runtime, HOOK_BUNDLES[event]), matcher);
  return setValue(text, ['hooks', event, listGroups(parseSettings(text), event).length], group);
}

const removeHook = (text: string, { event, group, position, isAlone }: InstalledHook): string =>
  removeValue(text, isAlone ? ['hooks', event, group] : ['hooks', event, group, 'hooks', position]);

function upgradeHook(text: string, hook: InstalledHook, entries: Entries): string {
  const { event, group, position, matcher } = hook;
  const command = buildCommand(entries.runtime, HOOK_BUNDLES[event]);
  const upgraded =
    command === hook.command ? text : setValue(text, ['hooks', event, group, 'hooks', position, 'command'], command);
  const isStale = matcher !== undefined && matcher !== entries.matcher && entries.earlierMatchers.includes(matcher);
  if (!isStale) return upgraded;
  // A hook of the user's in the same group must keep the matcher that it has.
  return hook.isAlone
    ? setValue(upgraded, ['hooks', event, group, 'matcher'], entries.matcher)
    : addHook(removeHook(text, hook), event, entries);
}

function setHook(text: string, event: HookedEvent, entries: Entries): string {
  const installed = listInstalledHooks(parseSettings(text)).filter((hook) => hook.event === event);
  if (installed.length === 0) return addHook(text, event, entries);
  const own = installed.find((hook) => hook.isOurs);
  return own ? upgradeHook(text, own, entries) : text;
}

/** The status line that this file itself had before memtoll's. */
function findReplacedLine(current: string | undefined): string | undefined {
  const own = parseOwnCommand(current, STATUS_LINE_BUNDLE);
  if (!own) return current;
  return typeof own.previous === 'object' && !own.previous.isInherited ? own.previous.command : undefined;
}

function setStatusLine(text: string, { runtime, widerLine, isShared }: Entries): string {
  if (isShared) return removeStatusLine(text);
  const current = findStatusLine(parseSettings(text));
  const replaced = findReplacedLine(current);
  const previous = replaced ? { command: replaced, isInherited: false } : widerLine;
  // The user's own command shows memtoll's line already.
  if (typeof previous === 'object' && showsOurLine(previous.command)) return removeStatusLine(text);
  const command = buildCommand(runtime, STATUS_LINE_BUNDLE, previous);
  if (command === current) return text;
  const hasType = asFields(parseSettings(text).statusLine).type !== undefined;
  return setValue(
    hasType ? text : setValue(text, ['statusLine', 'type'], 'command'),
    ['statusLine', 'command'],
    command,
  );
}

function removeStatusLine(text: string): string {
  const current = findStatusLine(parseSettings(text));
  const replaced = findReplacedLine(current);
  if (replaced === current) return text;
  return replaced ? setValue(text, ['statusLine', 'command'], replaced) : removeValue(text, ['statusLine']);
}

export function addEntries(original: string, entries: Entries): string {
  const start = original.trim() === '' ? '{}\n' : original;
  return setStatusLine(
    HOOKED_EVENTS.reduce((text, event) => setHook(text, event, entries), start),
    entries,
  );
}

/** Containers that our entries leave empty go too, unless `before` (the settings as we found them) had them. */
export function removeEntries(original: string, before: Fields): string {
  const own = listInstalledHooks(parseSettings(original)).filter((hook) => hook.isOurs);
  let text = original;
  // From the end, so that the positions of the rest stay true.
  for (const hook of own.toReversed()) {
    text = removeHook(text, hook);
    if (listGroups(parseSettings(text), hook.event).length === 0 && !(hook.event in asFields(before.hooks)))
      text = removeValue(text, ['hooks', hook.event]);
  }
  const isLeftEmpty = own.length > 0 && Object.keys(asFields(parseSettings(text).hooks)).length === 0;
  return removeStatusLine(isLeftEmpty && !before.hooks ? removeValue(text, ['hooks']) : text);
}
