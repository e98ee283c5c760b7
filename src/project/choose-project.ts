import { identifyRepository, movePath, moveToCheckout } from '../history/worktrees.js';
import type { SessionRecord } from '../ledger/session.js';
import { resolveLinks } from '../system/files.js';
import { baseName, isInside, resolvePath, withSlashes } from '../system/paths.js';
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
