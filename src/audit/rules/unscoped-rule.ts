import { plural } from '../../system/format-numbers.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import { locateAt } from '../finding.js';
import type { AuditRule } from '../rule.js';

const SCOPE_KEY = /^(?:paths?|globs?|applyTo):/i;
/** A rule that names every file is meant to load always. */
const EVERY_FILE = /^(?:paths?|globs?|applyTo):[\s"'[-]*(?:\*\*\/)?\*{1,2}["'\]\s]*\n(?:---|\w+:)/im;

export const unscopedRule: AuditRule = {
  name: 'unscoped-rule',
  group: 'fix',
  find({ loaded: files, model }) {
    const unscoped = files.filter(({ scopeMistake, raw }) => scopeMistake && !EVERY_FILE.test(raw));
    return [...groupBy(unscoped, ({ scopeMistake }) => scopeMistake)].map(([mistake, rules]) => ({
      ...locateAt(
        rules.map(({ path, lines }) => ({ path, line: lines.findIndex((text) => SCOPE_KEY.test(text)) + 1 || 1 })),
      ),
      title: `${rules.length > 1 ? `${plural(rules.length, 'rule')} load` : 'This rule loads'} in every session`,
      evidence: `The front matter does not limit it to some files: ${mistake}.`,
      savedTokens: sum(rules.map(({ size }) => tokensIn(size, model))),
      isEverywhere: rules.every(({ scope }) => scope === 'user'),
    }));
  },
};
