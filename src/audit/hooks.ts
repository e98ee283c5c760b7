// What the rules about hooks share.

import { readClientSettings, SETTINGS_SCOPES, settingsPath } from '../claude/settings.js';
import { readRows } from '../claude/transcript/read-rows.js';
import type { Row } from '../claude/transcript/row.js';
import { listSessionFiles } from '../claude/transcript/session-files.js';
import type { Session } from '../figures/selection.js';
import type { Load } from '../ledger/model.js';
import { splitLines } from '../markdown/blocks.js';
import { readText } from '../system/files.js';
import { hashText } from '../system/hash.js';
import { asFields } from '../system/json.js';
import type { Remedy } from './remedy.js';
import type { AuditContext } from './rule.js';

/** A hook that is absent from this many latest sessions has been dealt with. */
const LATEST_SESSIONS = 3;

export const listLatestHookLoads = (sessions: readonly Session[]): Load[] =>
  sessions
    .slice(-LATEST_SESSIONS)
    .flatMap(({ record }) => record.threads.flatMap(({ loads }) => loads))
    .filter((load) => load.kind === 'hook' && !load.mergedCopies);

/** Opens the settings file that holds a hook, or else the client's own list of hooks. */
export function editHook(name: string, { where, tree }: AuditContext): Remedy {
  const [event = '', script = ''] = name.slice('hook:'.length).split(' ');
  const settings = readClientSettings(where, tree.project);
  const scope = SETTINGS_SCOPES.find((each) => JSON.stringify(asFields(settings[each].hooks)[event])?.includes(script));
  if (!scope) return { action: 'claude', args: ['/hooks'] };
  const path = settingsPath(scope, where, tree.project);
  const line = splitLines(readText(path) ?? '').findIndex((text) => text.includes(`"${event}"`)) + 1;
  return { action: 'edit', path, line };
}

export const nameHook = (name: string): string => name.slice('hook:'.length);

/** The first line of what a hook last printed. History holds no text, so it comes from the transcript, if that is still there. */
export function quoteHook(load: Load, { sessions, files }: AuditContext): string | undefined {
  const session = sessions.findLast(({ record }) => record.threads.some(({ loads }) => loads.includes(load)));
  const transcripts = session && files.get(session.record.id);
  const event = nameHook(load.name).split(' ')[0];
  const texts: string[] = [];
  const onRow = ({ entry }: Row): void => {
    if (entry.type === 'hookText' && entry.event === event) texts.push(...entry.texts);
  };
  for (const { path, sizeBytes } of transcripts ? listSessionFiles(transcripts) : [])
    readRows(path, 0, sizeBytes, { onRow });
  const text = texts.find((each) => [each, each.trim()].some((spelling) => hashText(spelling) === load.hash));
  return text
    ?.split('\n')
    .find((line) => /[\p{L}\p{N}]/u.test(line) && !CLIENTS_OWN_LINE.test(line))
    ?.trim();
}

/** What the client writes before the preview of a text that it cut. */
const CLIENTS_OWN_LINE = /^(?:<persisted-output>|Output too large|Preview \()/;
