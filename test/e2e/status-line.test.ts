import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { RULES } from '../support/sessions.js';
import { openTerminal } from './terminal.js';
import { createWorld } from './world.js';

// The client draws the status line before the hooks have reported, and does not draw it again until a reply.
it('shows all of launch memory at a second start and after /clear', async () => {
  const world = await createWorld();
  onTestFinished(world.remove);
  world.write('CLAUDE.md', `@docs/more.md\n${RULES.repeat(3)}`);
  world.write('docs/more.md', RULES.repeat(2));
  world.write('.claude/rules/style.md', RULES);
  world.write(join(world.memory, 'MEMORY.md'), RULES);
  await world.memtoll(['install', '--yes']);
  // The first start does one-off work, which gives the hooks time.
  await (await openTerminal(world)).close();

  const terminal = await openTerminal(world);
  const readThousands = async (ending) =>
    Number((await terminal.waitForScreen(`mem ~([\\d.]+k?) ${ending}`))[1].replace('k', 'e3')) / 1000;
  const atStart = await readThousands('at start');
  await terminal.say('Hello.');
  const asSent = await readThousands('· cache');
  await terminal.say('/clear');
  const afterClear = await readThousands('at start');
  await terminal.close();

  expect(asSent).toBeGreaterThan(10);
  for (const glance of [atStart, afterClear]) expect(Math.abs(glance - asSent)).toBeLessThanOrEqual(1);
});

it("agrees with session and with the client's /cost on a lost cache", async () => {
  const world = await createWorld();
  onTestFinished(world.remove);
  world.write('CLAUDE.md', RULES.repeat(3));
  await world.memtoll(['install', '--yes']);
  const terminal = await openTerminal(world, [], { columns: 200 });
  for (const prompt of ['One.', 'Two.']) await terminal.say(prompt);
  world.api.expireCache();
  await terminal.say('Three.');
  const [, lineThousands, lineUsd] = await terminal.waitForScreen(/cache lost: ([\d.]+)k, ~\$([\d.]+)/);
  await terminal.submit('/cost');
  const [, totalUsd, clientThousands] = await terminal.waitForScreen(
    /cost: +\$([\d.]+).*1 miss.*?([\d.]+)k tokens\s+re-cached/s,
  );

  const { costUsd, cacheLosses } = await world.json(['session']);
  expect(cacheLosses.count).toBe(1);
  expect(cacheLosses.tokens / 1000).toBeCloseTo(Number(clientThousands), 1);
  expect(cacheLosses.tokens / 1000).toBeCloseTo(Number(lineThousands), 0);
  expect(cacheLosses.costUsd).toBeCloseTo(Number(lineUsd), 2);
  expect(costUsd).toBeCloseTo(Number(totalUsd), 3);
});
