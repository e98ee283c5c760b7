// Which launch files stop loading, because a cut took away their import or excluded them.
import type { MemoryFile, MemoryTree } from '../../memory/tree.js';
import { resolveLinks } from '../../system/files.js';
import type { FileCut } from '../cut.js';
import { listLiveImports } from './imports.js';

export function listUnloaded(
  tree: MemoryTree,
  cuts: readonly FileCut[],
  excluded: ReadonlySet<string>,
  home: string,
): MemoryFile[] {
  const loading = tree.files.filter(({ loads, scope }) => loads !== 'never' && scope !== 'auto');
  if (!loading.some(({ importedBy }) => importedBy))
    return loading.filter(({ path, loads }) => loads === 'launch' && excluded.has(path));
  const byRealPath = new Map(loading.map((file) => [resolveLinks(file.path), file]));
  const newTexts = new Map(
    cuts.map(({ file, after }) => [byRealPath.get(resolveLinks(file.source.path)), after.toString()]),
  );
  // What a path-scoped rule imports loads at launch. What a nested CLAUDE.md imports does not.
  const startsImports = ({ loads, path }: MemoryFile): boolean => loads === 'launch' || /[\\/]rules[\\/]/.test(path);
  const reached = new Set(
    loading.filter((file) => !file.importedBy && !excluded.has(file.path) && startsImports(file)),
  );
  for (const file of reached) {
    for (const { target } of listLiveImports(newTexts.get(file) ?? file.raw, file.path, home)) {
      const imported = byRealPath.get(resolveLinks(target));
      if (imported && !excluded.has(imported.path)) reached.add(imported);
    }
  }
  return loading.filter((file) => file.loads === 'launch' && !reached.has(file));
}
