// The rules about what is listed to Claude and never used. `trim --unused` applies their settings.

import { settingsPath } from '../../claude/settings.js';
import { countListedTokens, countListings, listUnused, type Unused } from '../../cut/unused/unused.js';
import { plural } from '../../system/format-numbers.js';
import { asFields, parseJson } from '../../system/json.js';
import { addToJson } from '../../system/json-edit.js';
import { groupBy, sum } from '../../system/statistics.js';
import { joinNames, type Problem } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';

function describe(lot: readonly Unused[], title: string, { where, folder }: AuditContext): Problem {
  const [{ name, isEverywhere, loses, setting }] = lot as [Unused];
  const sessions = plural(Math.min(...lot.map(countListings)), 'session');
  const together = lot.reduce((text, each) => addToJson(text, each.setting ?? {}), '{}');
  const path = settingsPath(isEverywhere ? 'user' : 'local', where, folder);
  return {
    path: name,
    lines: null,
    title,
    evidence: `Listed to Claude in ${sessions} and not used in the last 30 days, ${isEverywhere ? 'in any project' : 'in this project'}. Hiding ${lot.length > 1 ? `one, such as ${lot[0]?.label}` : 'it'}, you lose ${loses}.`,
    savedTokens: sum(lot.map(countListedTokens)),
    // The client's menu switches a server off for one project.
    isEverywhere: isEverywhere && setting !== undefined,
    remedy: setting
      ? {
          action: 'setting',
          path,
          setting: asFields(parseJson(together)),
          command: `memtoll trim --unused${isEverywhere ? ' --user' : ''}`,
        }
      : { action: 'claude', args: ['/mcp'] },
  };
}

const listOfKind = (context: AuditContext, kind: Unused['kind']): Unused[] =>
  listUnused(context).filter((each) => each.kind === kind);

/** One item for the project's own, and one for the rest. */
const defineByLot = (kind: 'skill' | 'agent'): AuditRule => ({
  name: `unused-${kind}`,
  group: 'fix',
  find: (context) =>
    [...groupBy(listOfKind(context, kind), ({ isEverywhere }) => isEverywhere).values()].map((lot) => {
      const names = joinNames(lot.map(({ label }) => label));
      return describe(lot, `${plural(lot.length, `${kind} is`, `${kind}s are`)} never used: ${names}`, context);
    }),
});

const defineByOne = (name: string, kind: Unused['kind'], spellTitle: (unused: Unused) => string): AuditRule => ({
  name,
  group: 'fix',
  find: (context) => listOfKind(context, kind).map((unused) => describe([unused], spellTitle(unused), context)),
});

export const unusedRules: AuditRule[] = [
  defineByOne(
    'idle-server',
    'server',
    ({ label, parts }) => `The ${parts[0]?.isMemory ? 'memory ' : ''}server ${label} is never called`,
  ),
  defineByLot('skill'),
  defineByLot('agent'),
  defineByOne('unused-plugin', 'plugin', ({ label }) => `The plugin ${label} is never used`),
  defineByOne('unused-tool', 'tool', ({ label }) => `The built-in tool ${label} is never used`),
];
