import type { AuditRule } from '../rule.js';
import { adviseHiding, findUnused, type Hiding } from '../unused/extensions.js';

const HIDING: Hiding = {
  noun: 'agent',
  effect: 'A denied agent is not listed and cannot be started.',
  makeSetting: (names) => ({ permissions: { deny: names.map((name) => `Agent(${name})`) } }),
};

export const unusedAgent: AuditRule = {
  name: 'unused-agent',
  group: 'fix',
  find(context) {
    const idle = findUnused(context).extensions.filter(({ name }) => name.startsWith('agent:'));
    return adviseHiding(idle, HIDING, context);
  },
};
