// Stops memory files from loading, through `claudeMdExcludes` in the project's settings.

import { basename } from 'node:path';
import type { Project } from '../../project/project.js';
import { isInside, relativeTo, withSlashes } from '../../system/paths.js';
import type { Exclusion } from '../cut.js';

/**
 * The client matches absolute paths, so a glob starts with `**` to hold in every checkout. It names one file by its
 * whole path in the repository. Where that could also be the end of another file's path, the repository's name is added.
 */
function spellGlob({ root, tree }: Project, path: string): string | undefined {
  const inside = relativeTo(path, root);
  const hasTwin = (ending: string): boolean =>
    tree.files.some((file) => file.path !== path && withSlashes(file.path).endsWith(`/${ending}`));
  // `vendor/CLAUDE.md` is also the main file of a clone named vendor, and `.claude/rules/a.md` a user's own rule.
  const isShort = inside.replace(/(?:^|\/)\.claude\/.*/, '/name').split('/').length < 3;
  const ending = [...(isShort ? [] : [inside]), `${basename(root)}/${inside}`].find((each) => !hasTwin(each));
  return ending && `**/${ending.replace(/[()[\]{}!+*\\]/g, '?')}`;
}

/** `path` is a memory file of the project, or a folder of them. */
export function findExclusion(project: Project, path: string): Exclusion | undefined {
  const { tree, root } = project;
  const files = tree.files.filter(
    (file) => file.loads !== 'never' && file.scope !== 'auto' && isInside(file.path, path),
  );
  if (files.length === 0 || !isInside(path, root) || path === root || files.some(({ scope }) => scope === 'user'))
    return undefined;
  const globs = files.flatMap((file) => spellGlob(project, file.path) ?? []);
  return globs.length === files.length ? { globs, files: files.map((file) => file.path) } : undefined;
}
