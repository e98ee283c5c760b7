import { fileURLToPath } from 'node:url';
import { run } from './run.js';

void run(process, fileURLToPath(new URL('kit', import.meta.url))).then(() => {
  // Left to end by itself, Node first finishes optimising and tidying, which is a tenth of a quick command's work.
  if ([process.stdout, process.stderr].every((stream) => stream.writableLength === 0 && !stream.errored))
    process.exit();
});
