import { expect, it } from 'vitest';
import { createToolMatcher } from '../../src/memory/servers.js';
import { testHome } from '../support/sessions.js';
import { editSettings, install, listProblems, readSettings } from './steps.js';

const RELEASED = '^(Read|Grep|Bash|Write|Edit|MultiEdit|mcp__.*(mem|graphiti|letta).*)$';
const listMatchers = (place) => readSettings(place).hooks.PostToolUse.map(({ matcher }) => matcher);

it('follows memoryServers: doctor notices, and install upgrades', async () => {
  const place = testHome();
  await install(place);
  place.configure({ memoryServers: ['team notes'] });
  expect(await listProblems(place)).toContain('misses some memory servers');
  await install(place);
  place.write('.memtoll.json', '{"memoryServers":["wiki"]}');
  await install(place);
  // An install from another project keeps this one's server.
  await place.memtoll(['install', '--yes'], { cwd: place.home });
  const tools = ['mcp__team_notes__find', 'mcp__wiki__get', 'mcp__cognee__search', 'mcp__github__search'];
  expect(tools.map((tool) => new RegExp(listMatchers(place)[1]).test(tool))).toEqual([true, true, true, false]);
});

it("upgrades the released matcher without changing when the user's hook in its group runs", async () => {
  const place = testHome();
  await install(place);
  editSettings(place, ({ hooks: { PostToolUse } }) => {
    PostToolUse.shift();
    PostToolUse[0].matcher = RELEASED;
    PostToolUse[0].hooks.push({ type: 'command', command: 'mine' });
  });
  await install(place);
  expect(listMatchers(place)).toEqual([RELEASED, expect.stringContaining('Read|'), createToolMatcher([])]);
  expect(readSettings(place).hooks.PostToolUse[0].hooks).toEqual([{ type: 'command', command: 'mine' }]);
});

it('keeps a matcher that the user wrote, and names a configured server that it misses', async () => {
  const place = testHome();
  await install(place);
  editSettings(place, ({ hooks }) => (hooks.PostToolUse = [{ ...hooks.PostToolUse[1], matcher: 'Read|Edit' }]));
  place.configure({ memoryServers: ['wiki'] });
  await install(place);
  expect(listMatchers(place)).toEqual(['Read|Edit']);
  expect(await listProblems(place)).toContain('misses mcp__wiki__.*');
});

it.each([
  ['docs/**/*.json', ['Read(//**/*.json*)', 'Bash(*.json*)']],
  ['notes/**', ['Read(//**/*notes*)', 'Bash(*notes*)']],
  ['specs/*.{yml,json}', ['Read(//**/*specs*)']],
  ['{a/x,b}/**', [undefined]],
])('lets the pointed glob %s through, once doctor has noticed', async (glob, conditions) => {
  const place = testHome();
  await install(place);
  place.configure({ pointed: [glob] });
  expect(await listProblems(place)).toContain('out of date');
  await install(place);
  expect(readSettings(place).hooks.PostToolUse[0].hooks.map((hook) => hook.if)).toEqual(
    expect.arrayContaining(conditions),
  );
  expect(await listProblems(place)).not.toContain('out of date');
});

it("does not take the user's settings for a project's when doctor runs in the home folder", async () => {
  const place = testHome();
  await install(place);
  place.configure({ pointed: ['notes/**'] });
  const { checks } = await place.json(['doctor'], { cwd: place.home });
  const findDetail = (wanted) => checks.find(({ subject }) => subject === wanted).detail;
  expect(findDetail('Install')).toBe(place.settingsPath);
  expect(findDetail('Tool matcher')).toMatch(/out of date.* Run "memtoll install"\.$/);
});
