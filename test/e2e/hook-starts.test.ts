// The client decides which tool calls start the hook, so only the client can show that the filter is right.
import { expect, it, onTestFinished } from 'vitest';
import { bash, read } from './calls.js';
import { listHookStarts } from './hook-starts.js';
import { createWorld, tool } from './world.js';

it.each([
  [undefined, ['docs/a.md', 'cat docs/a.md', 'specs/a.json', 'notes.md']],
  // This client is too old for "if". It starts the hook once for every call, and not once for every condition.
  ['2.1.84', ['src/a.ts', 'docs/a.md', 'ls src', 'cat docs/a.md', 'specs/a.json', 'b.ts', 'notes.md']],
])('client %s starts the hook for the calls that may touch memory', async (version, expected) => {
  const world = await createWorld({ version });
  onTestFinished(world.remove);
  for (const path of ['src/a.ts', 'docs/a.md', 'specs/a.json']) world.write(path, '1\n');
  world.write('.memtoll.json', '{"pointed":["specs/*.json"]}');
  const write = (name) => tool('Write', { file_path: `${world.project}/${name}`, content: '1' });
  const started = await listHookStarts(world, [
    read(world, 'src/a.ts'),
    read(world, 'docs/a.md'),
    bash('ls src'),
    bash('cat docs/a.md'),
    read(world, 'specs/a.json'),
    write('b.ts'),
    write('notes.md'),
  ]);
  expect(started.map((input) => input.command ?? input.file_path.slice(world.project.length + 1))).toEqual(expected);
});
