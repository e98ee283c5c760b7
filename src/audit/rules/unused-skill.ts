import type { AuditRule } from '../rule.js';
import { adviseHiding, findUnused, type Hiding } from '../unused/extensions.js';

const HIDING: Hiding = {
  noun: 'skill',
  effect: 'Once a skill is hidden, Claude cannot choose it, but you can still run it as /name.',
  makeSetting: (names) => ({ skillOverrides: Object.fromEntries(names.map((name) => [name, 'user-invocable-only'])) }),
};

export const unusedSkill: AuditRule = {
  name: 'unused-skill',
  group: 'fix',
  find(context) {
    // No setting hides one skill of a plugin.
    const idle = findUnused(context).extensions.filter(
      ({ name, origin }) => name.startsWith('skill:') && !origin.startsWith('plugin:'),
    );
    return adviseHiding(idle, HIDING, context);
  },
};
