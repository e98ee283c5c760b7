// Stops memory files from loading, through `claudeMdExcludes` in the project's settings.
import { basename, sep } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { settingsPath } from '../../claude/settings.js';
import type { MemoryTree } from '../../memory/tree.js';
import { MemtollError } from '../../system/errors.js';
import { readJsonFile } from '../../system/json-file.js';
import { isInside, relativeTo } from '../../system/paths.js';
import { listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';
import type { FileChange } from '../edit/edit.js';
import { type Project, requireInBounds } from './project.js';

export interface Exclusion {
  glob: string;
  files: string[];
}

interface PathIndex {
  /** The files that load, under each of their folders and under their own path. */
  filesUnder: Map<string, string[]>;
  /** The paths in `filesUnder` that end in each run of names. */
  pathsEnding: Map<string, unknown[]>;
}

const indexes = new WeakMap<MemoryTree, PathIndex>();

function indexPaths(tree: MemoryTree): PathIndex {
  const loading = tree.files.filter(({ loads, scope }) => loads !== 'never' && scope !== 'auto');
  const filesUnder = new Map<string, string[]>();
  for (const { path } of loading)
    for (const folder of listAncestors(path)) if (!filesUnder.get(folder)?.push(path)) filesUnder.set(folder, [path]);
  const endings = [...filesUnder.keys()].flatMap((path) =>
    path.split(sep).map((_, at, names) => names.slice(at).join('/')),
  );
  return { filesUnder, pathsEnding: groupBy(endings, (ending) => ending) };
}

/** The client matches absolute paths, so the glob starts with `**` to hold in every checkout. It matches no other file. */
export function findExclusion({ tree, root }: Project, path: string): Exclusion | undefined {
  const index = indexes.get(tree) ?? indexPaths(tree);
  indexes.set(tree, index);
  const files = index.filesUnder.get(path);
  if (!files || !isInside(path, root) || path === root) return undefined;
  const ending = [relativeTo(path, root), `${basename(root)}/${relativeTo(path, root)}`].find(
    (each) => index.pathsEnding.get(each)?.length === 1,
  );
  if (ending === undefined) return undefined;
  return { glob: `**/${ending.replace(/[()[\]{}!+*]/g, '?')}${files[0] === path ? '' : '/**'}`, files };
}

export function addExcludes(project: Project, globs: readonly string[]): FileChange {
  const path = settingsPath('project', project.where, project.tree.project);
  requireInBounds(project, undefined, path);
  const { text, value } = readJsonFile(path);
  const { claudeMdExcludes: present = [] } = value;
  if (!Array.isArray(present))
    throw new MemtollError(`${path}: claudeMdExcludes must be a list. Mend it and run again.`);
  const base = text?.trim() ? text : '{}\n';
  const indent = /^[ \t]+(?=")/m.exec(base)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const edits = modify(base, ['claudeMdExcludes'], [...new Set([...present, ...globs])], { formattingOptions });
  return {
    path,
    before: text === undefined ? undefined : Buffer.from(text),
    after: Buffer.from(applyEdits(base, edits)),
  };
}
