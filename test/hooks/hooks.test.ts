import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readEventLog } from '../../src/history/hook-log.js';
import { estimateSize } from '../../src/tokens/estimate.js';
import { filesUnder, RULES, testHome } from '../support/sessions.js';

const HOOKS = ['session-start', 'instructions-loaded', 'post-tool-use', 'session-end'];
const readEvents = (place) => readEventLog(join(place.state, 'events/one.jsonl')).events;

describe.each([...HOOKS, 'statusline'])('%s', (script) => {
  const quiet = { exitCode: 0, stderr: '', stdout: script === 'statusline' ? expect.stringMatching(/^mem \S+$/) : '' };

  it('exits 0 on empty, garbage and absent stdin', async () => {
    const place = testHome();
    const garbage = ['', '\0\xff{', '{"session_id":7,"cwd":[],"transcript_path":"/dev/zero"}'];
    const runs = [...garbage.map((input) => ({ input })), { input: undefined, stdin: 'ignore' }].map((more) =>
      place.kit(script, null, more),
    );
    for (const result of await Promise.all(runs)) expect(result).toMatchObject(quiet);
  });

  it('writes nothing outside its folder for a session id that holds ../', async () => {
    const place = testHome();
    const file_path = place.write('CLAUDE.md', 'Rules.');
    const input = {
      session_id: '../../../escape',
      file_path,
      tool_name: 'Write',
      tool_input: { file_path },
      rate_limits: { five_hour: { used_percentage: 1 } },
    };
    expect(await place.kit(script, input)).toMatchObject(quiet);
    expect(filesUnder(place.state).length).toBeGreaterThan(0);
    expect(filesUnder(place.root).filter((path) => !path.startsWith(place.state))).toEqual([file_path]);
  });
});

it('logs each file at its size as loaded, from concurrent hooks, and notices an edit', async () => {
  const place = testHome();
  const load = (file_path) =>
    place.kit('instructions-loaded', place.statusInput('one', { file_path, load_reason: 'include' }));
  const paths = Array.from({ length: 6 }, (_, at) =>
    place.write(`r${at}.md`, '---\nname: x\n---\n<!-- hidden -->\n\nSee docs/a.md.\n'),
  );
  await Promise.all(paths.map(load));
  expect(
    readEvents(place)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(paths.toSorted());
  expect(readEvents(place)[0]).toMatchObject({
    format: 1,
    reason: 'include',
    size: estimateSize('See docs/a.md.'),
    names: [join(place.project, 'docs/a.md')],
  });
  await load(place.write('r0.md', RULES));
  expect(readEvents(place).at(-1).size).toEqual(estimateSize(RULES));
});

it('times memory reads and writes, and no other tool call', async () => {
  const place = testHome();
  const calls = [
    ['Read', { file_path: join(place.memory, 'a.md') }],
    ['Read', { file_path: 'src/a.ts' }],
    ['Edit', { file_path: 'CLAUDE.md' }],
    ['mcp__memory__search_nodes', {}],
    ['Bash', { command: 'ls' }],
  ];
  for (const [at, [tool_name, tool_input]] of calls.entries())
    await place.kit('post-tool-use', place.statusInput('one', { tool_name, tool_input, duration_ms: at + 10 }));
  expect(readEvents(place).map(({ action, durationMs }) => [action, durationMs])).toEqual([
    ['read', 10],
    ['write', 12],
    ['read', 13],
  ]);
});

it("logs from a plugin's copy only where the installed one does not run", async () => {
  const place = testHome();
  const input = place.statusInput('one', { file_path: place.write('CLAUDE.md', 'Rules.') });
  const countAfterPluginRun = async () => {
    await place.kit('instructions-loaded', input, { env: { CLAUDE_PLUGIN_ROOT: place.root } });
    return readEvents(place).length;
  };
  expect(await countAfterPluginRun()).toBe(1);
  await place.memtoll(['install', '--yes', '--scope', 'project']);
  expect(await countAfterPluginRun()).toBe(1);
  rmSync(join(place.state, 'memtoll-kit'), { recursive: true });
  expect(await countAfterPluginRun()).toBe(2);
});
