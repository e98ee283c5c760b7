// The file that is being cut: how it loads, and what it says.
import { basename, dirname, join } from 'node:path';
import type { LineRange } from '../../markdown/blocks.js';
import { findManagedBlocks } from '../../markdown/managed-blocks.js';
import { type Outline, parseOutline } from '../../markdown/outline.js';
import { INDEX_FILE, isInMemoryFolder, isInstructionsFile } from '../../memory/kinds.js';
import { loadTree } from '../../memory/load-tree.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { findOwnerFolder, type MemoryFile, type MemoryTree, type Scope, type Timing } from '../../memory/tree.js';
import { inFile } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import type { Locations } from '../../system/locations.js';
import { isInside } from '../../system/paths.js';
import { readNamedFile } from '../../system/read-input.js';
import { decodeReversibly, type Encoding } from './round-trip.js';

export interface Source {
  path: string;
  scope: Scope;
  loads: Timing;
  isIndex: boolean;
  /** The folder that it speaks for. Pointers and globs start from there. */
  owner: string;
}

export interface OpenFile {
  source: Source;
  bytes: Buffer;
  text: string;
  encoding: Encoding;
  /** Without a byte-order mark and with plain line ends, so that neither can sway a judgement. */
  outline: Outline;
  managed: LineRange[];
}

export const normalizeText = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

export function openFile(source: Source): OpenFile {
  const bytes = readNamedFile(source.path, MAX_MEMORY_BYTES);
  const { text, encoding } = decodeReversibly(bytes);
  const outline = inFile(source.path, () => parseOutline(normalizeText(text)));
  return { source, bytes, text, encoding, outline, managed: findManagedBlocks(outline) };
}

/** Each file of the tree by its path. An imported file speaks for the same folder as the file that imports it. */
export function listSources(where: Locations, tree: MemoryTree): Map<string, Source> {
  const files = new Map(tree.files.map((file) => [file.path, file]));
  const findOwner = (file: MemoryFile): string => {
    if (file.scope === 'user') return where.claude;
    if (file.scope === 'auto') return dirname(file.path);
    const importer = files.get(file.importedBy?.path ?? '');
    if (importer) return findOwner(importer);
    return isInstructionsFile(file.path) ? findOwnerFolder(file.path) : tree.project;
  };
  return new Map(
    tree.files.map((file) => {
      const { path, scope, loads } = file;
      return [path, { path, scope, loads, isIndex: file.kind === 'index', owner: findOwner(file) }];
    }),
  );
}

/** For any file that the user names, whether it loads here, elsewhere or not at all. */
export function locateSource(where: Locations, cwd: string, path: string): Source {
  const realPath = resolveLinks(path);
  for (const folder of [resolveLinks(cwd), findOwnerFolder(path)]) {
    // Only this file is of interest, so the folder is not searched for others.
    const tree = loadTree(where, folder, (_, under) => (under === folder && isInstructionsFile(path) ? [path] : []));
    const source = [...listSources(where, tree).values()].find((each) => resolveLinks(each.path) === realPath);
    if (source) return { ...source, path };
  }
  const isIndex = basename(path) === INDEX_FILE;
  return {
    path,
    scope: isIndex ? 'auto' : 'project',
    loads: isIndex && isInMemoryFolder(path, []) ? 'launch' : 'never',
    isIndex,
    owner: !isIndex && isInside(path, cwd) ? cwd : dirname(path),
  };
}

/** The folder that holds the rules and skills for a source. */
export const findClaudeFolder = ({ scope, owner }: Source): string =>
  scope === 'user' ? owner : join(owner, '.claude');
