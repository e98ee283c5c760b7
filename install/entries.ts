// Adds memtoll's entries to the text of a settings file, or takes them out.
import { asFields, asList, type Fields, parseJson } from '../src/system/json.js';
import { removeValue, setValue } from '../src/system/json-edit.js';
import { HOOK_BUNDLES, HOOKED_EVENTS, type HookedEvent, STATUS_LINE_BUNDLE } from './bundles.js';
import { buildCommand, type PreviousLine, type Runtime } from './commands.js';
import { findStatusLine, type InstalledHook, listGroups, listInstalledHooks, showsOurLine } from './find-entries.js';
import { parseOwnCommand } from './own-command.js';
import { buildToolGroups, isFilterCurrent, isOwnFilter, type ToolFilter, type Watched } from './tool-filter.js';

const TIMEOUT_SECONDS = 5;

export interface Entries {
  runtime: Runtime;
  filter: ToolFilter;
  /** The status line of a wider scope, which one set in this file would hide. */
  widerLine?: PreviousLine;
  /** A status line in a file that a team shares would hide each teammate's own. */
  isShared: boolean;
}

/** One hook's entries in a settings file or a plugin. */
export function buildHookGroups(event: HookedEvent, command: string, watched: Watched): Fields[] {
  const hook = { type: 'command', command };
  // A tool call must never wait. The other events stay synchronous, because a short run exits before an async hook has logged.
  if (event === 'PostToolUse') return buildToolGroups({ ...hook, async: true }, watched);
  // A timeout on SessionEnd would raise the time that the client waits for everyone's hooks.
  return [{ hooks: [event === 'SessionEnd' ? hook : { ...hook, timeout: TIMEOUT_SECONDS }] }];
}

/** A group goes with its last hook. */
function removeHook(text: string, { event, group, position }: InstalledHook): string {
  const isAlone = asList(asFields(listGroups(parseSettings(text), event)[group]).hooks).length === 1;
  return removeValue(text, isAlone ? ['hooks', event, group] : ['hooks', event, group, 'hooks', position]);
}

function setHook(text: string, event: HookedEvent, { runtime, filter }: Entries): string {
  const command = buildCommand(runtime, HOOK_BUNDLES[event]);
  const installed = listInstalledHooks(parseSettings(text)).filter((hook) => hook.event === event);
  const isStale = event === 'PostToolUse' && isOwnFilter(installed, filter) && !isFilterCurrent(installed, filter);
  if (installed.length === 0 || isStale)
    return buildHookGroups(event, command, filter).reduce(
      (edited, group) => setValue(edited, ['hooks', event, Number.MAX_SAFE_INTEGER], group),
      installed.reduceRight(removeHook, text),
    );
  return installed
    .filter((hook) => hook.isOurs && hook.command !== command)
    .reduce(
      (edited, { group, position }) => setValue(edited, ['hooks', event, group, 'hooks', position, 'command'], command),
      text,
    );
}

export const parseSettings = (text: string | undefined): Fields => asFields(parseJson(text ?? ''));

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
