// Runs the status line from compiled code that an earlier run kept, since compiling is a large part of a run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { PRINT_LINE_BUNDLE } from '../install/bundles.js';
import { BUILD_ID, locateCache } from '../src/system/cache.js';
import { locate } from '../src/system/locations.js';
import { memoize } from '../src/system/memoize.js';
import { writePrivate } from '../src/system/private-files.js';
import type * as PrintLine from './print-line.js';

/** A run compiles only what it uses, and turns differ. So the first few runs each add their part to the kept code. */
const RUNS_TO_KEEP = 4;

/** What the code was compiled from and for. The number of kept runs follows it in one byte, and then the code. */
const stamp = Buffer.from([BUILD_ID, process.version, process.arch].join().padEnd(63));
const cachePath = locateCache(locate(), 'status line code');
const bundlePath = join(__dirname, PRINT_LINE_BUNDLE);

/**
 * Damaged code would crash Node, and V8 does not check it. So the file holds everything twice: comparing the halves is
 * one native call, where a checksum would cost as much time as the kept code saves.
 */
function readKept(): Buffer | undefined {
  try {
    const file = readFileSync(cachePath);
    const half = file.subarray(0, file.length / 2);
    const isWhole = half.equals(file.subarray(half.length)) && stamp.equals(half.subarray(0, stamp.length));
    return isWhole ? half.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

const kept = readKept();
const script = new Script(readFileSync(bundlePath, 'utf8'), {
  filename: bundlePath,
  cachedData: kept?.subarray(1),
});
script.runInThisContext()(module, memoize(require));

(module.exports as typeof PrintLine).printLine(() => {
  const keptRuns = script.cachedDataRejected ? 0 : (kept?.[0] ?? 0);
  if (keptRuns >= RUNS_TO_KEEP) return;
  const half = [stamp, Buffer.of(keptRuns + 1), script.createCachedData()];
  writePrivate(cachePath, Buffer.concat([...half, ...half]));
});
