import { buildStatusLine } from '../../../statusline/line.js';
import type { Caller } from '../../project/caller.js';
import { requireDeferred } from '../../project/deferred.js';
import { readStdin } from '../../system/stdin.js';
import { print } from '../../terminal/terminal.js';

export function run(caller: Caller): void {
  print(buildStatusLine(readStdin().fields, caller.where, () => requireDeferred(caller)).line);
}
