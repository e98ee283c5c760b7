// All of the status line's work. It is a bundle of its own, so that `main.ts` can keep it compiled.
import { writeSync } from 'node:fs';
import { loadDeferred } from '../hooks/load-deferred.js';
import { PREVIOUS_LINE_BUNDLE } from '../install/bundles.js';
import { locate } from '../src/system/locations.js';
import { readStdin } from '../src/system/stdin.js';
import { buildStatusLine } from './line.js';
import type * as PreviousLine from './previous-line.js';

/**
 * `afterOrdinaryRun` is called once the line is printed, if this run went the way that most do. Code that is kept from
 * a long run is marked as hot, and V8 would then compile it further at every start.
 */
export function printLine(afterOrdinaryRun: () => void): void {
  const { text: stdin, fields } = readStdin();
  const args = process.argv.slice(2);
  const where = locate();
  const { line, status } = buildStatusLine(fields, where, loadDeferred);

  function printAndExit(output: string): void {
    try {
      writeSync(1, `${output}\n`);
      if (status.hasReadOn) afterOrdinaryRun();
    } catch {
      // The client has cancelled this update, or the disk is full.
    }
    process.exit(0);
  }

  async function withPreviousLine(): Promise<string> {
    const { addPreviousLine }: typeof PreviousLine = module.require(`./${PREVIOUS_LINE_BUNDLE}`);
    return addPreviousLine(line, { args, where, stdin, timeoutMs: status.config.previousStatusLineTimeoutMs });
  }

  if (args.length === 0) printAndExit(line);
  else withPreviousLine().then(printAndExit, () => printAndExit(line));
}
