// What the real client sends after a trim, and what a trim leaves when it is killed.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { tokensOfText } from '../../src/tokens/estimate.js';
import { APPLY, createShop, makeTable, SECTIONS, SHOP, snapshot, undo, writeShop } from '../cut/support.js';
import { refusingWrites } from '../support/sessions.js';
import { converse, read } from './calls.js';
import { createWorld, tool } from './world.js';

const MODEL = 'claude-opus-4-8';
const IMPORTED = `# Tariffs\n\n${makeTable('tariff')}`;
const TEMPLATE = 'Guidance for a project made from this template.';

it('makes the prompt smaller by the promised amount, and each text comes back by its own route', async () => {
  const world = await createWorld();
  onTestFinished(world.remove);
  writeShop(world, SHOP.replace('## Commands', '@docs/tariffs.md\n\n## Commands'));
  world.write('docs/tariffs.md', IMPORTED);
  world.write('templates/go/CLAUDE.md', TEMPLATE);
  world.write('templates/go/main.go', 'package main\n');
  /** The last prompt of a new session in which the model makes these calls. */
  const capturePrompt = async (...calls) => {
    await converse(world, [['Go.', ...calls.map((call) => [call])]]);
    return world.api.requests
      .at(-1)
      .blocks.map(({ text }) => text)
      .join('\n');
  };
  const holds = (prompt, text) =>
    text
      .trim()
      .split('\n')
      .every((line) => prompt.includes(line));

  const before = await capturePrompt();
  expect(await capturePrompt(read(world, 'templates/go/main.go'))).toContain(TEMPLATE);
  const { savedTokens, moves } = await world.json(['trim', '--model', MODEL, ...APPLY]);
  expect(moves.map(({ to }) => to).sort()).toEqual(['doc', 'exclude', 'pointer', 'rule', 'skill']);

  // The stand-in API counts characters, so both prompts are counted as the promise was.
  // The client also drops its header for the imported file, which the promise leaves out.
  const after = await capturePrompt();
  const savedOnTheWire = tokensOfText(before, MODEL) - tokensOfText(after, MODEL);
  expect(Math.abs(savedOnTheWire / savedTokens - 1)).toBeLessThan(0.04);
  expect(after).toContain('- releasing: Releasing in this project.');

  const findPointed = (name) => new RegExp(`see \`([^\`]*${name}[^\`]*)\``).exec(after)[1];
  const routes = [
    [SECTIONS.reference, read(world, findPointed('error-codes'))],
    [IMPORTED, read(world, findPointed('tariffs'))],
    [SECTIONS.procedure, tool('Skill', { skill: 'releasing' })],
    [SECTIONS.detail, read(world, 'src/billing/part0.ts')],
  ];
  for (const [text, call] of routes) {
    expect([holds(before, text), holds(after, text)]).toEqual([true, false]);
    const prompt = await capturePrompt(call);
    expect(routes.map(([each]) => holds(prompt, each))).toEqual(routes.map(([each]) => each === text));
  }
  expect(await capturePrompt(read(world, 'templates/go/main.go'))).not.toContain(TEMPLATE);
});

it('loses nothing when it is killed at any write', async () => {
  for (let writes = 0, isDone = false; !isDone; writes++) {
    const place = createShop([SECTIONS.title, SECTIONS.reference].join('\n'));
    const [before, original] = [snapshot(place), place.read('CLAUDE.md')];
    isDone = (await place.spawnMemtoll(['trim', ...APPLY], refusingWrites(place, 'CRASH', writes))).exitCode === 0;
    const moved = join(place.project, 'docs/agents/error-codes.md');
    expect(
      place.read('CLAUDE.md') === original || (existsSync(moved) && place.read(moved) === SECTIONS.reference),
    ).toBe(true);
    await undo(place);
    expect(snapshot(place)).toEqual(before);
  }
});

const readPrompt = async (world) => {
  await converse(world, [['Go.']]);
  return world.api.requests
    .at(-1)
    .blocks.map(({ text }) => text)
    .join('\n');
};
const measureDrop = (before, after) => tokensOfText(before, MODEL) - tokensOfText(after, MODEL);

it('has the real client write a plan with no tools or memory, keeps the promise, and then says that it worked', async () => {
  const world = await createWorld();
  onTestFinished(world.remove);
  writeShop(world);
  world.env.PATH = dirname(world.executable) + delimiter + world.env.PATH;
  const before = await readPrompt(world);
  const moves = [
    { to: 'rewrite', file: 'CLAUDE.md', lines: [44, 68], text: '- Prefer the numbered helpers to loops.' },
    { to: 'doc', file: 'CLAUDE.md', lines: [12, 40], path: 'docs/faults.md', when: 'on a fault', keep: 'bans' },
  ];
  world.api.requests.length = 0;
  world.api.replies.push([tool('StructuredOutput', { moves })]);
  const { savedTokens } = await world.json(['trim', '--claude', '--model', MODEL, ...APPLY]);
  const [request, ...others] = world.api.requests;
  expect(request.blocks.filter(({ role }) => role === 'tools').map(({ text }) => JSON.parse(text).name)).toEqual([
    'StructuredOutput',
  ]);
  expect([request.blocks.filter(({ text }) => text.includes('A web shop for tea')).length, others]).toEqual([1, []]);

  expect(Math.abs(measureDrop(before, await readPrompt(world)) / savedTokens - 1)).toBeLessThan(0.02);
  expect((await world.json(['summary'])).lastCut).toBeNull();
  await readPrompt(world);
  await readPrompt(world);
  expect((await world.memtoll([])).stdout).toMatch(
    /Your cut of .* worked: ~[\d.]+k tokens less at launch, ~\$[\d.]+ in 3\ssessions/,
  );
  for (let session = 0; session < 4; session++) await converse(world, [['Go.', [read(world, 'docs/faults.md')]]]);
  expect((await world.memtoll([])).stdout).toContain('faults.md was read back in 4 of 7 sessions');
});

it.each([
  [{ status: 401, error: 'authentication_error' }, 'not logged in'],
  [{ status: 429, error: 'rate_limit_error' }, 'has reached a limit'],
])('names the API’s refusal %j', async (reply, cause) => {
  const world = await createWorld();
  onTestFinished(world.remove);
  writeShop(world);
  world.env.PATH = dirname(world.executable) + delimiter + world.env.PATH;
  world.api.replies.push(...Array(9).fill(reply));
  expect(await world.memtoll(['trim', '--claude', ...APPLY])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
});

it('hides unused skills, agents and tools by the promised amount, and undo brings them back', async () => {
  const world = await createWorld();
  onTestFinished(world.remove);
  const description = 'Checks the widget folder before a release. '.repeat(12);
  world.write(
    join(world.claude, 'skills/idle/SKILL.md'),
    `---\nname: idle\ndescription: ${description}\n---\nDo it.\n`,
  );
  world.write('.claude/agents/idler.md', `---\nname: idler\ndescription: ${description}\n---\nDo it.\n`);
  let before = '';
  for (let session = 0; session < 20; session++) before = await readPrompt(world);
  const { savedTokens, moves } = await world.json(['trim', '--unused', '--model', MODEL, ...APPLY]);
  expect(moves.map(({ title }) => title)).toEqual(
    expect.arrayContaining(['skill idle', 'agent idler', 'tool Workflow']),
  );
  const drop = measureDrop(before, await readPrompt(world));
  expect(Math.abs(drop / savedTokens - 1)).toBeLessThan(0.02);
  await world.memtoll(['undo', '--yes']);
  expect(Math.abs(measureDrop(before, await readPrompt(world)))).toBeLessThan(20);
}, 300_000);

it('brings private text back from a rule and a skill that git ignores', async () => {
  const world = await createWorld();
  onTestFinished(world.remove);
  writeShop(world, SECTIONS.title);
  world.git('init', '-q');
  world.write('.gitignore', 'CLAUDE.local.md\n');
  world.write('CLAUDE.local.md', SHOP);
  const file = 'CLAUDE.local.md';
  const moves = [
    { to: 'rule', file, sections: ['Billing internals'], paths: ['src/billing/**'] },
    { to: 'skill', file, sections: ['Releasing'], name: 'releasing' },
  ];
  const { plan } = await world.json(['trim']);
  await world.json(['trim', '--plan', world.write('../plan.json', JSON.stringify({ ...plan, moves })), ...APPLY]);
  expect(world.git('status', '--porcelain', '--', '.claude')).toBe('');

  const lastLines = [SECTIONS.detail, SECTIONS.procedure].map((text) => text.trim().split('\n').at(-1));
  const findHeld = () =>
    lastLines.map((line) => world.api.requests.at(-1).blocks.some(({ text }) => text.includes(line)));
  await readPrompt(world);
  expect(findHeld()).toEqual([false, false]);
  await converse(world, [['Go.', [read(world, 'src/billing/part0.ts')], [tool('Skill', { skill: 'releasing' })]]]);
  expect(findHeld()).toEqual([true, true]);
});
