import type { Session } from '../figures/selection.js';
import { identifyRepository, movePath, moveToCheckout } from '../history/worktrees.js';
import type { SessionRecord } from '../ledger/session.js';
import { resolveLinks } from '../system/files.js';
import { baseName, isInside, resolvePath, withSlashes } from '../system/paths.js';
import { findRepository } from '../system/repository.js';
import type { Caller } from './caller.js';

export interface ChosenProject {
  includes(session: { project: string }): boolean;
  /** When a worktree was named, gives its repository's sessions the paths of that worktree's files. */
  localize(record: SessionRecord): SessionRecord;
}

/** `typed` is a folder, or a project's name. A worktree stands for its repository. */
export function chooseProject(caller: Caller, typed: string): ChosenProject {
  const folder = resolvePath(typed, { cwd: caller.cwd, home: caller.where.home });
  const realFolder = resolveLinks(folder);
  const repository = identifyRepository(realFolder);
  const folders = [
    folder,
    realFolder,
    ...(repository ? [movePath(realFolder, repository.checkout, repository.root)] : []),
  ];
  const name = withSlashes(typed.toLowerCase()).replace(/\/$/, '');
  const isNamed = (project: string): boolean =>
    baseName(project).toLowerCase() === name || withSlashes(project.toLowerCase()).endsWith(`/${name}`);
  return {
    includes: ({ project }) => folders.some((each) => isInside(project, each)) || isNamed(project),
    localize: (record) =>
      repository && record.repository?.root === repository.root ? moveToCheckout(record, repository.checkout) : record,
  };
}

/** The sessions started in this folder or below it. With none there, those of the repository around it. */
export function selectSessionsHere(caller: Caller, sessions: readonly Session[]): Session[] {
  const selectIn = (folder: string): Session[] => {
    const { includes } = chooseProject(caller, folder);
    return sessions.filter(({ record }) => includes(record));
  };
  const here = selectIn(caller.cwd);
  return here.length > 0 ? here : selectIn(findRepository(caller.cwd)?.mainRoot ?? caller.cwd);
}
