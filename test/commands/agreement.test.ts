// Commands that speak of the same thing give the same answer.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { listFindings, work } from '../audit/support.js';
import { APPLY, createShop } from '../cut/support.js';
import { testHome } from '../support/sessions.js';

function createUsedShop() {
  const place = createShop();
  place.git('init', '-q');
  place.git('add', '-A');
  place.git('commit', '-qm', 'start');
  work(place, 8, () => {});
  return place;
}

it('prices a move alike in audit, split and trim, and writes the file that the item names', async () => {
  const place = createUsedShop();
  const item = (await listFindings(place)).find(({ title }) => title === '"Error codes"');
  const args = item.command.split(' ').slice(1);
  const split = await place.json(args);
  const { plan } = await place.json(['trim']);
  place.write(
    'plan.json',
    JSON.stringify({ ...plan, moves: plan.moves.filter((move) => JSON.stringify(move).includes('Error codes')) }),
  );
  const trim = await place.json(['trim', '--plan', 'plan.json']);
  expect(item.savedUsdPerMonth).toBeGreaterThan(0);
  expect([split.savedTokens, trim.savedTokens]).toEqual([item.savedTokens, item.savedTokens]);
  expect(trim.usdPerMonth).toBeCloseTo(item.savedUsdPerMonth, 8);

  await place.memtoll([...args, ...APPLY]);
  expect(item.evidence).toContain(trim.moves[0].destination);
  expect(existsSync(join(place.project, trim.moves[0].destination))).toBe(true);
});

it("judges and prices a trim in a worktree by the project's sessions", async () => {
  const place = createUsedShop();
  const worktree = join(place.root, 'branch');
  place.git('worktree', 'add', '-q', worktree);
  const [here, there] = [await place.json(['trim']), await place.json(['trim', worktree])];
  expect(here.usdPerMonth).toBeGreaterThan(0);
  expect(there.moves.map(({ why }) => why)).toEqual(here.moves.map(({ why }) => why));
  expect(there.usdPerMonth).toBeCloseTo(here.usdPerMonth, 8);
});

it('takes a file out of memory with a ! glob in "pointed", and adds none by it', async () => {
  const place = testHome();
  place.write('CLAUDE.md', 'Short.');
  place.write('.memtoll.json', JSON.stringify({ pointed: ['kb/**', '!kb/drafts/**'] }));
  work(place, 1, (session) => {
    for (const path of ['kb/a.md', 'kb/drafts/b.md', 'src/main.ts'])
      session.prompt('Go.').use('Read', { file_path: place.write(path, 'Text.') }, 'Text.');
  });
  const { memory } = (await place.json(['summary', '--all'])).totals;
  expect(memory.sources.filter(({ kind }) => kind === 'pointed').map(({ name }) => name)).toEqual([
    join(place.project, 'kb/a.md'),
  ]);
});
