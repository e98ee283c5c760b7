import { statusLineFor } from '../../../statusline/line.js';
import { readStdin } from '../../platform/stdin.js';
import { deferredOf } from '../deferred.js';
import { type Cli, print } from '../terminal.js';

export function run(cli: Cli): void {
  print(statusLineFor(readStdin().fields, cli.where, () => deferredOf(cli)).line);
}
