// Follows one memory file or rules folder, and all that it imports.

import { dirname, join } from 'node:path';
import { stripComments } from '../markdown/comments.js';
import { splitFrontMatter } from '../markdown/front-matter.js';
import { importsIn, withoutPunctuation } from '../markdown/imports.js';
import { inFile } from '../system/errors.js';
import { isInside, relativeTo, resolvePath } from '../system/paths.js';
import { estimateSize } from '../tokens/estimate.js';
import type { Disk, DiskEntry } from './disk.js';
import { isImportable, isMeantAsImport } from './import-targets.js';
import { loadedText, MAX_MEMORY_BYTES } from './loaded-text.js';
import { readUnloadedFile } from './memory-file.js';
import { describeObstacle, MAX_IMPORT_HOPS, type Obstacle, warnOfUnlistedFolder } from './obstacles.js';
import { isLiveGlob, parseRuleScope } from './rule-scope.js';
import type { FileLine, MemoryFile, MemoryTree, Scope, Trigger } from './tree.js';

export interface Walk {
  disk: Disk;
  home: string;
  tree: MemoryTree;
  allowsExternalImports: boolean;
  isExcluded(path: string): boolean;
  visited: Set<string>;
}

export interface Origin {
  scope: Scope;
  /** The folder that the file speaks for. A rule's globs start there. */
  folder: string;
  /** The folder lies below the project, so its files load only once Claude works there. */
  isNested?: boolean;
  /** Under a rules folder, `paths:` decides when a file loads. */
  isRule?: boolean;
  /** The path under the rules folder, when a link led from there to this file. */
  linkedFrom?: string;
  importedBy?: FileLine;
  hops?: number;
}

export function noteNever(walk: Walk, path: string, origin: Origin, obstacle: Obstacle, why?: string): void {
  walk.tree.files.push({
    path,
    kind: origin.isNested ? 'scoped' : 'instructions',
    scope: origin.scope,
    importedBy: origin.importedBy,
    ...readUnloadedFile(walk.disk, path),
    ...describeObstacle(obstacle, why),
  });
}

const leavesProject = (walk: Walk, path: string, origin: Origin): boolean =>
  origin.scope !== 'user' && !isInside(walk.disk.realPath(path), walk.tree.project);

function findObstacle(walk: Walk, path: string, origin: Origin, entry: DiskEntry): Obstacle | undefined {
  if (origin.scope !== 'managed' && [path, origin.linkedFrom ?? path].some(walk.isExcluded)) return 'excluded';
  if (entry.type !== 'file') return entry.type === 'dangling' ? 'danglingLink' : 'unreadable';
  if ((origin.hops ?? 0) > MAX_IMPORT_HOPS) return 'tooManyHops';
  if ((origin.importedBy ?? origin.linkedFrom) && !walk.allowsExternalImports && leavesProject(walk, path, origin))
    return 'unapproved';
  if (!isImportable(path)) return 'notImportable';
  return entry.sizeBytes > MAX_MEMORY_BYTES ? 'tooLarge' : undefined;
}

function followImport(walk: Walk, importedBy: FileLine, path: string, origin: Origin): void {
  const from = { cwd: dirname(walk.disk.realPath(importedBy.path)), home: walk.home };
  const bare = withoutPunctuation(path);
  const exists = (each: string): boolean =>
    ['file', 'unreadable'].includes(walk.disk.inspect(resolvePath(each, from))?.type ?? '');
  // The client looks past the punctuation that ends a sentence, but only after `.md`.
  const found = (/\.md$/i.test(bare) ? [path, bare] : [path]).find(exists);
  const next = { ...origin, linkedFrom: undefined, importedBy, hops: (origin.hops ?? 0) + 1 };
  const target = resolvePath(found ?? bare, from);
  if (found) visitFile(walk, target, next);
  else if (exists(bare)) noteNever(walk, target, next, 'punctuation');
  else if (walk.disk.inspect(target)?.type !== 'folder' && isMeantAsImport(walk.disk, bare, from.cwd))
    walk.tree.deadImports.push({ ...importedBy, spelling: bare, target });
}

function followImports(walk: Walk, path: string, raw: string, origin: Origin): void {
  const lines = raw.split('\n');
  for (const found of inFile(path, () => importsIn(splitFrontMatter(raw).body))) {
    const mention = `@${found.spelling}`;
    const at = lines.findIndex((line) => line.includes(mention) && !line.includes(`\`${mention}`));
    followImport(walk, { path, line: Math.max(0, at) + 1 }, found.path, origin);
  }
}

type When = Pick<MemoryFile, 'kind' | 'loads' | 'why' | 'trigger' | 'obstacle' | 'scopeMistake'>;

function decideTiming(walk: Walk, path: string, raw: string, origin: Origin): When {
  const { globs, mistake } = origin.isRule ? parseRuleScope(raw) : {};
  if (!globs && !origin.isNested) return { kind: 'instructions', loads: 'launch', scopeMistake: mistake };
  if (globs && origin.linkedFrom && leavesProject(walk, path, origin))
    return { kind: 'scoped', ...describeObstacle('linkedScopedRule') };
  if (globs && !globs.some(isLiveGlob)) return { kind: 'scoped', ...describeObstacle('deadGlobs') };
  const trigger: Trigger = { folder: origin.folder, globs };
  const why = globs
    ? `when a file matches ${globs.join(', ')}`
    : `when a file under ${relativeTo(origin.folder, walk.tree.project)}/ is used`;
  return { kind: 'scoped', loads: 'lazy', why, trigger };
}

export function visitFile(walk: Walk, path: string, origin: Origin): void {
  const entry = walk.disk.inspect(path);
  const realPath = entry ? walk.disk.realPath(path) : path;
  if (!entry || entry.type === 'folder' || walk.visited.has(path) || walk.visited.has(realPath)) return;
  const obstacle = findObstacle(walk, path, origin, entry);
  const raw = obstacle ? undefined : walk.disk.read(path);
  if (raw === undefined) {
    noteNever(walk, path, origin, obstacle ?? 'unreadable');
    return;
  }
  walk.visited.add(path).add(realPath);
  const text = inFile(path, () => loadedText(raw, stripComments));
  const when: When =
    text === '' ? { kind: 'instructions', ...describeObstacle('empty') } : decideTiming(walk, path, raw, origin);
  const { scope, importedBy } = origin;
  walk.tree.files.push({ path, scope, raw, text, size: estimateSize(text), importedBy, ...when });
  if (text !== '') followImports(walk, path, raw, origin);
}

export function visitRules(walk: Walk, folder: string, origin: Origin, entered: Set<string> = new Set()): void {
  const realFolder = walk.disk.realPath(folder);
  if (entered.has(realFolder)) return;
  entered.add(realFolder);
  const names = walk.disk.list(realFolder);
  if (!names) walk.tree.warnings.push(warnOfUnlistedFolder(folder));
  for (const name of names ?? []) {
    const path = join(folder, name);
    const realPath = walk.disk.realPath(path);
    const type = walk.disk.inspect(path)?.type;
    if (type === 'folder') visitRules(walk, path, origin, entered);
    else if (type === 'dangling') noteNever(walk, path, origin, 'danglingLink');
    else if (name.endsWith('.md'))
      visitFile(walk, realPath, { ...origin, isRule: true, linkedFrom: realPath === path ? undefined : path });
    else if (/\.(?:md|mdc|mdx|txt|markdown)$/i.test(name)) noteNever(walk, path, origin, 'wrongExtension');
  }
}
