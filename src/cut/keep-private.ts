// Text that git ignores moves only to a place that git ignores, and text that a team shares to one that it shares.

import { basename, dirname, join } from 'node:path';
import { tryStat } from '../system/files.js';
import { askGitStatus } from '../system/git.js';
import { IGNORE_ALL } from '../system/private-files.js';
import { type FileChange, type Move, RefusedMove } from './cut.js';
import { PRIVATE_FOLDER } from './edit/docs-folder.js';
import type { Source } from './edit/source.js';
import type { EditableProject } from './editable-project.js';

/** Refuses a move that would break that. Gives the .gitignore of each new folder of memtoll's own that needs one. */
export function keepPrivate(project: EditableProject, moves: readonly Move[]): FileChange[] {
  const moving = moves.flatMap(({ index, path, destination }) => (destination ? [{ index, path, destination }] : []));
  const statuses = askGitStatus(moving.flatMap(({ path, destination }) => [path, destination]));
  const folders = moving.flatMap(({ index, path, destination }) => {
    const source = project.sources.get(path) as Source;
    const [from, to, folder] = [statuses.get(path), statuses.get(destination), dirname(destination)];
    const refuse = (reason: string): never => {
      throw new RefusedMove(index, reason);
    };
    if (from === 'unknown' || to === 'unknown')
      refuse(`git cannot tell whether it ignores ${path}. Check that "git status" works there.`);
    if (!project.findFolders(source).isPrivate) {
      if (from === 'shared' && to === 'ignored' && source.scope === 'project')
        refuse(
          `git ignores ${destination}, so others would get the pointer without the text. Choose a place that git shares.`,
        );
      return [];
    }
    const isOwnFolder =
      !tryStat(folder) && (basename(folder) === PRIVATE_FOLDER || basename(destination) === 'SKILL.md');
    if (to === 'shared' && !isOwnFolder)
      refuse(
        `${path} is private, and git would commit ${destination}. Choose a place that git ignores, or let memtoll choose.`,
      );
    return to !== 'ignored' && isOwnFolder ? [folder] : [];
  });
  return [...new Set(folders)].map((folder) => ({
    path: join(folder, '.gitignore'),
    before: undefined,
    after: Buffer.from(IGNORE_ALL),
  }));
}
