import type { Session } from '../figures/selection.js';
import { findRepository } from '../system/repository.js';
import type { Caller } from './caller.js';
import { chooseProject } from './choose-project.js';

/** The sessions started in this folder or below it. With none there, those of the repository around it. */
export function selectSessionsHere(caller: Caller, sessions: readonly Session[]): Session[] {
  const selectIn = (folder: string): Session[] => {
    const { includes } = chooseProject(caller, folder);
    return sessions.filter(({ record }) => includes(record));
  };
  const here = selectIn(caller.cwd);
  return here.length > 0 ? here : selectIn(findRepository(caller.cwd)?.mainRoot ?? caller.cwd);
}
