// Runs the status line from compiled code that an earlier run kept, since compiling is a large part of a run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { PRINT_LINE_BUNDLE } from '../install/bundles.js';
import { BUILD_ID, locateCache } from '../src/system/cache.js';
import { hashNumber } from '../src/system/hash.js';
import { locate } from '../src/system/locations.js';
import { writePrivate } from '../src/system/private-files.js';
import type * as PrintLine from './print-line.js';

const CHECKSUM_BYTES = 8;

/** Damaged code would crash Node, and V8 does not check it. The sum starts from what the code was compiled from and for. */
function computeChecksum(code: Buffer): number {
  const words = new Int32Array(code.buffer, code.byteOffset, code.length >> 2);
  let sum = hashNumber(
    [BUILD_ID, process.version, process.arch, code.length, code.toString('hex', words.length * 4)].join(),
  );
  for (let at = 0; at < words.length; at++) {
    sum = Math.imul(sum ^ (words[at] as number), 0x9e3779b1);
    sum ^= sum >>> 15;
  }
  return sum;
}

const cachePath = locateCache(locate(), 'status line code');
const bundlePath = join(__dirname, PRINT_LINE_BUNDLE);

function readCode(): Buffer | undefined {
  try {
    const file = readFileSync(cachePath);
    const code = file.subarray(CHECKSUM_BYTES);
    return file.readDoubleLE() === computeChecksum(code) ? code : undefined;
  } catch {
    return undefined;
  }
}

const cachedData = readCode();
const script = new Script(`(function(module,require){${readFileSync(bundlePath, 'latin1')}\n})`, {
  filename: bundlePath,
  cachedData,
});
script.runInThisContext()(module, require);

(module.exports as typeof PrintLine).printLine(() => {
  if (cachedData && !script.cachedDataRejected) return;
  const file = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), script.createCachedData()]);
  file.writeDoubleLE(computeChecksum(file.subarray(CHECKSUM_BYTES)));
  writePrivate(cachePath, file);
});
