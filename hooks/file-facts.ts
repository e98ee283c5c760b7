import type { FileFacts } from '../src/memory/loaded-text.js';
import { readFacts } from '../src/memory/read-facts.js';
import { openCache } from '../src/system/cache.js';
import { tryStat } from '../src/system/files.js';
import { readExactCounts, stampExactCounts } from '../src/tokens/exact-counts.js';
import { loadDeferred } from './load-deferred.js';
import type { HookCall } from './run-hook.js';

/** Sizing a file is most of a hook's work, and memory files seldom change, so the last result is kept. */
export function readCachedFacts({ where, project }: HookCall, path: string, isIndex: boolean): FileFacts | undefined {
  const stats = tryStat(path);
  if (!stats) return undefined;
  const key = ['file facts', project, path, isIndex].join('\n');
  const stamp = [stats.size, stats.mtimeMs, stats.ctimeMs, stampExactCounts(where)].join();
  return openCache<FileFacts | undefined>(where, key, stamp).readOr(() => {
    const from = { cwd: project, home: where.home, exact: readExactCounts(where) };
    return readFacts(path, isIndex, from, (text) => loadDeferred().stripComments(text));
  });
}
