import { join } from 'node:path';
import { converse } from './calls.js';
import { text } from './world.js';

/** Installs the kit with a PostToolUse hook that only writes down its input, makes the calls, and gives each start. */
export async function listHookStarts(world, calls) {
  const log = world.write(join(world.root, 'starts.jsonl'), '');
  world.allow('Bash');
  await world.memtoll(['install', '--yes']);
  world.settings(({ hooks }) => {
    for (const handler of hooks.PostToolUse.flatMap((group) => group.hooks))
      Object.assign(handler, { command: `printf '%s\\n' "$(cat)" >> '${log}'`, args: undefined, async: undefined });
  });
  await converse(world, [['Work.', ...calls.map((call) => [call]), [text('Done.')]]]);
  return world
    .read(log)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line).tool_input);
}
