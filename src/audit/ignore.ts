// The user's list of items to leave out.

import type { IgnoredItem } from '../config/config.js';
import { matchAnyGlob } from '../system/glob-list.js';
import { withSlashes } from '../system/paths.js';
import type { Finding } from './finding.js';
import { RULES } from './registry.js';

type Item = Pick<Finding, 'rule' | 'path' | 'title'>;

/** `label` gives a path as the user would write it: from the project, or from `~`. */
export function createIgnoreTest(
  entries: readonly IgnoredItem[],
  label: (path: string) => string,
): (item: Item) => boolean {
  const tests = entries.map(({ rule, path, text = '' }) => {
    const glob = path && withSlashes(path).replace(/^\.\/|\/$/g, '');
    const matchesPath = glob ? matchAnyGlob([`${glob}/**`]) : () => true;
    return (item: Item): boolean =>
      (rule === undefined || rule === item.rule) &&
      item.title.includes(text) &&
      [label(item.path), item.path].some((spelling) => matchesPath(spelling));
  });
  return (item) => tests.some((test) => test(item));
}

export const warnOfUnknownRules = (entries: readonly IgnoredItem[]): string[] =>
  entries
    .filter(({ rule }) => rule !== undefined && !RULES.some(({ name }) => name === rule))
    .map(({ rule }) => `"audit.ignore" names a rule "${rule}" that does not exist, so that entry hides nothing.`);
