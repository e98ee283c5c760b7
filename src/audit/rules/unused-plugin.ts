import { readClientSettings, SETTINGS_SCOPES, settingsPath } from '../../claude/settings.js';
import { asFields } from '../../system/json.js';
import { sum } from '../../system/statistics.js';
import { joinNames, type Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';
import { findUnused } from '../unused/extensions.js';
import { describeIdleness } from '../unused/idle.js';

export const unusedPlugin: AuditRule = {
  name: 'unused-plugin',
  group: 'fix',
  find(context) {
    const { where, tree } = context;
    const settings = readClientSettings(where, tree.project);
    return findUnused(context).plugins.flatMap(({ plugin: { id, name }, parts }): Problem[] => {
      const scope = SETTINGS_SCOPES.find((each) => id in asFields(settings[each].enabledPlugins));
      if (scope === 'managed') return [];
      const isEverywhere = scope === 'user';
      const path = settingsPath('local', where, tree.project);
      return [
        {
          path: `plugin:${name}`,
          lines: null,
          title: `The plugin ${name} is never used`,
          evidence: `It brings ${joinNames(parts.map((part) => part.name.replace(':', ' ')))}. ${describeIdleness(parts, true)}`,
          savedTokens: sum(parts.map(({ tokens }) => tokens)),
          isEverywhere,
          remedy: isEverywhere
            ? { action: 'claude', args: ['plugin', 'disable', id] }
            : { action: 'setting', path, setting: { enabledPlugins: { [id]: false } } },
        },
      ];
    });
  },
};
