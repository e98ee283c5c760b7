// The file that is being cut: how it loads, and what it says.

import { basename, dirname, join } from 'node:path';
import { type LineRange, splitLines } from '../../markdown/blocks.js';
import { findManagedBlocks } from '../../markdown/managed-blocks.js';
import { type Outline, parseOutline } from '../../markdown/outline.js';
import { ordersReadFirst } from '../../markdown/rule-words.js';
import { INDEX_FILE, isInMemoryFolder, isInstructionsFile } from '../../memory/kinds.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import type { MemoryFile, MemoryTree, Scope, Timing } from '../../memory/tree.js';
import { findOwnerFolder, launchFiles } from '../../memory/tree.js';
import type { Project } from '../../project/project.js';
import { inFile, MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { isInside, withSlashes } from '../../system/paths.js';
import { readNamedFile } from '../../system/read-input.js';

export interface Source {
  path: string;
  scope: Scope;
  loads: Timing;
  isIndex: boolean;
  /** The launch file that orders it read first. Every session then pays for it, so it counts as loading at launch. */
  orderedBy?: string;
  /** The folder that it speaks for. Pointers and globs start from there. */
  owner: string;
  /** Where it really lies, if a link leads out of the project or the config folder. Moved text stays beside it. */
  linkedFolder?: string;
}

export interface OpenFile {
  source: Source;
  bytes: Buffer;
  /** As Claude Code reads it. */
  text: string;
  /** Without a byte-order mark and with plain line ends, so that neither can sway a judgement. */
  outline: Outline;
  managed: LineRange[];
}

export const normalizeText = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

export function openFile(source: Source): OpenFile {
  const bytes = readNamedFile(source.path, MAX_MEMORY_BYTES);
  const text = bytes.toString();
  if (text.includes('\0'))
    throw new MemtollError(`${source.path} is not UTF-8 text, so Claude Code misreads it. Save it as UTF-8.`);
  const outline = inFile(source.path, () => parseOutline(normalizeText(text)));
  return { source, bytes, text, outline, managed: findManagedBlocks(outline) };
}

/** The AGENTS.md files that do not load, but that a launch file tells Claude to read before anything else. */
function listReadFirst(tree: MemoryTree): { path: string; orderedBy: string }[] {
  return tree.files
    .filter(({ obstacle }) => obstacle === 'shadowed')
    .flatMap(({ path }) => {
      const ordering = launchFiles(tree).find(
        (file) =>
          findOwnerFolder(file.path) === findOwnerFolder(path) &&
          splitLines(file.text).some((line) => line.includes(basename(path)) && ordersReadFirst(line)),
      );
      return ordering ? [{ path, orderedBy: ordering.path }] : [];
    });
}

const squeeze = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** A package's file, or the manual that a tool keeps in a hidden folder of its own name, such as `.tickets/CLAUDE.md`. */
export function isInstalled(path: string, { sections }: Outline): boolean {
  const [, tool = ''] = /\/\.(?!claude\/|agents\/)([^/]{3,})\/(?:CLAUDE|AGENTS)\.md$/.exec(withSlashes(path)) ?? [];
  return (
    withSlashes(path).includes('/node_modules/') ||
    (squeeze(tool) !== '' && squeeze(sections[0]?.title ?? '').includes(squeeze(tool)))
  );
}

/** Each file of the tree by its path, and one more if the user named it. */
export function listSources({ where, tree, folder, root }: Project, namedFile?: string): Map<string, Source> {
  const files = new Map(tree.files.map((file) => [file.path, file]));
  /** An imported file speaks for the same folder as the file that imports it. */
  const findOwner = ({ path, scope, importedBy }: Pick<MemoryFile, 'path' | 'scope' | 'importedBy'>): string => {
    if (scope === 'user') return where.claude;
    if (scope === 'auto') return dirname(path);
    const importer = files.get(importedBy?.path ?? '');
    if (importer) return findOwner(importer);
    return isInstructionsFile(path) ? findOwnerFolder(path) : isInside(path, folder) ? folder : dirname(path);
  };
  const realRules = resolveLinks(join(where.claude, 'rules'));
  const describe = (file: Pick<MemoryFile, 'path' | 'scope' | 'loads' | 'kind'>): [string, Source] => {
    const { path, scope, loads } = file;
    const [real, owner] = [resolveLinks(path), findOwner(file)];
    const isLinked =
      scope !== 'auto' && !isInside(real, resolveLinks(scope !== 'user' && isInside(path, root) ? root : owner));
    // A document inside the rules folder would load as a rule.
    const linkedFolder = isLinked ? dirname(isInside(real, realRules) ? realRules : real) : undefined;
    return [path, { path, scope, loads, isIndex: file.kind === 'index', owner, linkedFolder }];
  };
  const sources = new Map(tree.files.map(describe));
  for (const { path, orderedBy } of listReadFirst(tree))
    sources.set(path, { ...(sources.get(path) as Source), loads: 'launch', orderedBy });
  if (namedFile === undefined || sources.has(namedFile)) return sources;
  const isIndex = basename(namedFile) === INDEX_FILE;
  const other = {
    kind: isIndex ? 'index' : 'instructions',
    scope: isIndex ? 'auto' : 'project',
    loads: isIndex && isInMemoryFolder(namedFile, []) ? 'launch' : 'never',
  } as const;
  const twin = tree.files.find(({ path }) => resolveLinks(path) === resolveLinks(namedFile));
  return sources.set(...describe({ ...(twin ?? other), path: namedFile }));
}

/** The folder that holds the rules and skills for a source. */
export const findClaudeFolder = ({ scope, owner }: Source): string =>
  scope === 'user' ? owner : join(owner, '.claude');
