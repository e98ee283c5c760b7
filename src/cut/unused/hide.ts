// The moves of `trim --unused`. Teammates may use what this user does not, so no shared setting changes.

import { settingsPath } from '../../claude/settings.js';
import { MemtollError } from '../../system/errors.js';
import { plural } from '../../system/format-numbers.js';
import { requireUntracked } from '../../system/git-exclude.js';
import type { Move } from '../cut.js';
import { type EditableProject, spellPath } from '../editable-project.js';
import type { PlanMove } from '../plan/schema.js';
import { countListedTokens, countListings, listUnused, type Unused } from './unused.js';

/** What a setting can hide. With `--user`, only what is the user's own. */
export const listHideable = (project: EditableProject): Unused[] =>
  listUnused(project).filter(({ setting, isEverywhere }) => setting && (isEverywhere || !project.reach.includesUser));

/** In this project's local settings, or with `--user` the user's own things in the user's settings. */
export function proposeHidings(project: EditableProject): PlanMove[] {
  const { where, folder, reach } = project;
  const file = spellPath(project, settingsPath(reach.includesUser ? 'user' : 'local', where, folder));
  return listHideable(project).map((unused) => ({
    to: 'hide',
    file,
    name: unused.name,
    why: `unused in ${plural(countListings(unused), 'session')}; you lose ${unused.loses}`,
  }));
}

/** A plan can hide only what memtoll itself finds unused. */
export function findHiding(
  project: EditableProject,
  name: string,
  path: string,
): Pick<Move, 'path' | 'settings' | 'savedTokens' | 'isEverywhere'> {
  const { where, folder, reach } = project;
  const unused = listUnused(project).find((each) => each.name === name);
  if (!unused?.setting)
    throw new MemtollError(`${name} is not among what "memtoll trim --unused" lists. Leave this move out.`);
  const isEverywhere = path === settingsPath('user', where, folder);
  if (isEverywhere ? !reach.includesUser : path !== settingsPath('local', where, folder))
    throw new MemtollError('"file" must be .claude/settings.local.json, or with --user your own settings.json.');
  if (!isEverywhere) requireUntracked(path);
  return {
    path: name,
    settings: [{ path, setting: unused.setting }],
    savedTokens: countListedTokens(unused),
    isEverywhere,
  };
}
