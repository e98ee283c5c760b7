// What the real client sends after a trim, and what a trim leaves when it is killed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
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
