import { fileURLToPath } from 'node:url';
import { run } from './run.js';

await run(process, fileURLToPath(new URL('kit', import.meta.url)));
// Left to end by itself, Node first finishes optimising and tidying, which is a tenth of a quick command's work.
setImmediate(() => process.stdout.writableLength + process.stderr.writableLength === 0 && process.exit());
