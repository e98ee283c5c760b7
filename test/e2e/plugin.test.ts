import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { readEventLog } from '../../src/history/hook-log.js';
import { ROOT } from '../support/home.js';
import { bash, converse, read } from './calls.js';
import { openTerminal } from './terminal.js';
import { createWorld, tool } from './world.js';

const PORTS = Array.from({ length: 60 }, (_, n) => `| service-${n} | ${4000 + n} |\n`).join('');
const MEMORY = `# App\n\nA small app.\n\n## Ports\n\n| Service | Port |\n|---|---|\n${PORTS}`;

async function furnishedWorld(options = {}) {
  const world = await createWorld(options);
  onTestFinished(world.remove);
  world.write('CLAUDE.md', MEMORY);
  world.write(join(world.memory, 'topic.md'), 'A note.\n');
  const runClient = (...args) => execa(world.executable, args, world.options({ reject: true }));
  /** From a folder with no node_modules, whose name a shell could misread. */
  async function installPlugin(name = "pack age's $x") {
    const folder = join(world.root, name);
    for (const part of ['.claude-plugin', 'dist']) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
    await runClient('plugin', 'marketplace', 'add', folder);
    await runClient('plugin', 'install', 'memtoll@memtoll');
  }
  return Object.assign(world, { runClient, installPlugin });
}

const listPrompts = (world) =>
  world.api.requests.splice(0).map(({ blocks }) => blocks.map(({ text }) => text.replace(/toolu_\w+/g, 'toolu')));

it('passes strict validation as a marketplace and as a plugin', async () => {
  const world = await furnishedWorld();
  for (const folder of [ROOT, join(ROOT, 'dist')])
    expect((await world.runClient('plugin', 'validate', '--strict', folder)).stdout).toContain('Validation passed');
});

it('changes no prompt, also after /memtoll:report, and logs each event once beside an install', async () => {
  const world = await furnishedWorld();
  const reading = () => ['One.', [read(world, join(world.memory, 'topic.md'))]];
  await converse(world, [reading(), ['Two.']]);
  const without = listPrompts(world);

  await world.installPlugin();
  const countEvents = (id) =>
    readEventLog(join(world.state, 'events', `${id}.jsonl`))
      .events.map(({ type }) => type)
      .filter((type) => type !== 'tool')
      .sort();
  const alone = await converse(world, [reading(), ['/memtoll:report'], ['Two.']]);
  expect(listPrompts(world)).toEqual(without);
  expect(countEvents(alone)).toEqual(['end', 'loaded', 'start']);

  await world.memtoll(['install', '--yes']);
  const both = await converse(world, [reading(), ['Two.']]);
  expect(listPrompts(world)).toEqual(without);
  expect(countEvents(both)).toEqual(['end', 'loaded', 'start']);
});

it('shows the live line and the report in the terminal', async () => {
  const world = await furnishedWorld();
  await world.installPlugin();
  const terminal = await openTerminal(world, [], { columns: 100 });
  await terminal.waitForScreen(/mem ~[\d.k]+ at start/);
  await terminal.say('One.');
  await terminal.waitForScreen(/mem ~[\d.k]+ · cache/);
  await terminal.submit('/memtoll:report');
  await terminal.waitForScreen(/1 request/);
  await terminal.submit('/memtoll:report today');
  await terminal.waitForScreen(/1 session · 1 request/);
  expect(world.api.requests.filter(({ blocks }) => blocks.some(({ role }) => role === 'tools'))).toHaveLength(1);
  await terminal.close();
});

it('leaves the line to an installed status line', async () => {
  const world = await furnishedWorld();
  await world.installPlugin();
  await world.memtoll(['install', '--yes']);
  const terminal = await openTerminal(world);
  for (const prompt of ['One.', 'Two.']) await terminal.say(prompt);
  await terminal.waitForScreen(/cache [1-9]/);
  expect(terminal.screen().match(/mem ~/g)).toHaveLength(1);
  await terminal.close();
});

it('/memtoll:trim briefs Claude, lets it preview a plan, and changes nothing without approval', async () => {
  const world = await furnishedWorld();
  world.settings((all) => Object.assign(all.permissions, { allow: [] }));
  await world.installPlugin('a package');
  const { plan } = await world.json(['trim', '--target', '50%']);
  const path = join(world.root, 'plan.json');
  const preview = `memtoll trim --plan ${path}`;
  const saving = tool('Write', { file_path: path, content: JSON.stringify(plan) });
  // As if the user had agreed to these two steps, and not yet to the third.
  world.allow('Write', `Bash(${preview})`);
  await converse(world, [['/memtoll:trim', [saving], [bash(preview)], [bash(`${preview} --apply --yes`)]]]);
  const [briefing, , previewed] = listPrompts(world);
  expect(briefing.join()).toContain((await world.memtoll(['trim', '--brief'])).stdout);
  expect(previewed.at(-1)).toMatch(/Ports +ports\.md.*Nothing was changed/s);
  expect(world.read('CLAUDE.md')).toBe(MEMORY);
});
