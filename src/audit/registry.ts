import { MemtollError } from '../system/errors.js';
import type { AuditRule } from './rule.js';
import { agentMemory } from './rules/agent-memory.js';
import { alwaysFetched } from './rules/always-fetched.js';
import { deadImport } from './rules/dead-import.js';
import { deadLink } from './rules/dead-link.js';
import { duplicate } from './rules/duplicate.js';
import { hardRules } from './rules/hard-rules.js';
import { hookCut } from './rules/hook-cut.js';
import { hookRepeated } from './rules/hook-repeated.js';
import { indexCut } from './rules/index-cut.js';
import { missingName, missingPath, missingScript } from './rules/missing.js';
import { movable } from './rules/movable.js';
import { neverLoads } from './rules/never-loads.js';
import { emptyNote, indexFull, largeNote, repeatedNote } from './rules/notes.js';
import { orphanTopic } from './rules/orphan-topic.js';
import { secret } from './rules/secret.js';
import { seldomUsed } from './rules/seldom-used.js';
import { subjectChanged } from './rules/subject-changed.js';
import { template } from './rules/template.js';
import { unscopedRule } from './rules/unscoped-rule.js';
import { unusedRules } from './rules/unused.js';

/** Items that save nothing are listed in this order, so the most urgent rule comes first. */
export const RULES: readonly AuditRule[] = [
  secret,
  indexCut,
  indexFull,
  neverLoads,
  deadImport,
  deadLink,
  unscopedRule,
  duplicate,
  template,
  orphanTopic,
  largeNote,
  emptyNote,
  repeatedNote,
  hookCut,
  hookRepeated,
  ...unusedRules,
  agentMemory,
  missingPath,
  missingName,
  missingScript,
  subjectChanged,
  seldomUsed,
  movable,
  alwaysFetched,
  hardRules,
];

/** The rules that `--rule` names, or without it all that run unasked. */
export function chooseRules(names?: readonly string[]): AuditRule[] {
  const known = RULES.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new MemtollError(`There is no rule "${unknown}". Choose from: ${known.sort().join(', ')}.`);
  return RULES.filter(({ name, isOnRequest }) => (names ? names.includes(name) : !isOnRequest));
}
