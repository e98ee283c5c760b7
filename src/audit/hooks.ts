// What the rules about hooks share.

import { readClientSettings, SETTINGS_SCOPES, settingsPath } from '../claude/settings.js';
import type { Session } from '../figures/selection.js';
import type { Load } from '../ledger/model.js';
import { splitLines } from '../markdown/blocks.js';
import { readText } from '../system/files.js';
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
