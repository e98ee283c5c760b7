import { appendFileSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { originalPath, purgeSplits, readJournal } from '../../src/cut/journal.js';
import { locate } from '../../src/system/locations.js';
import { APPLY, createShop, SHOP, snapshot, undo } from './support.js';

const split = (place, title = 'Error codes') => place.memtoll(['split', 'CLAUDE.md', '--section', title, ...APPLY]);

it('follows a project that was moved', async () => {
  const place = createShop();
  await split(place);
  const cwd = `${place.project}-moved`;
  renameSync(place.project, cwd);
  expect((await place.memtoll(['undo', '--yes'], { cwd: place.home })).stderr).toContain('original-0.md');
  await place.memtoll(['undo', '--yes'], { cwd: join(cwd, 'src') });
  expect([place.read(join(cwd, 'CLAUDE.md')), existsSync(join(cwd, 'docs'))]).toEqual([SHOP, false]);
});

it('goes back in the order of the splits, whatever the clock said', async () => {
  const place = createShop();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
  onTestFinished(() => clock.mockRestore());
  await split(place);
  clock.mockRestore();
  await split(place, 'Releasing');
  expect([(await undo(place)).exitCode, (await undo(place)).exitCode, place.read('CLAUDE.md')]).toEqual([0, 0, SHOP]);
});

it.each(['CLAUDE.md', 'docs/error-codes.md'])('keeps a later edit of %s, and only when told to', async (name) => {
  const place = createShop();
  await split(place);
  appendFileSync(join(place.project, name), 'Later.\n');
  const edited = snapshot(place);
  expect(await undo(place)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/would discard.*--keep-edits/),
  });
  expect(snapshot(place)).toEqual(edited);
  await undo(place, '--keep-edits');
  expect([place.read('CLAUDE.md').startsWith(SHOP), place.read(name).endsWith('Later.\n')]).toEqual([true, true]);
});

it('saves a file beside itself when its edits cannot be merged', async () => {
  const place = createShop();
  await split(place);
  const edited = place.read('CLAUDE.md').replace('For Error codes', 'For faults');
  place.write('CLAUDE.md', edited);
  await undo(place, '--keep-edits');
  const copy = readdirSync(place.project).find((name) => name.startsWith('CLAUDE.md.edited-'));
  expect([place.read('CLAUDE.md'), place.read(copy)]).toEqual([SHOP, edited]);
});

it('restores a source that was deleted, and gets past a record whose copy is gone', async () => {
  const place = createShop();
  const where = locate(place.env);
  await split(place);
  await split(place, 'Releasing');
  rmSync(originalPath(where, readJournal(where).entries[1], 0));
  expect((await undo(place)).stderr).toContain('undo --forget');
  await undo(place, '--forget');
  rmSync(join(place.project, 'CLAUDE.md'));
  await undo(place);
  expect(place.read('CLAUDE.md')).toBe(SHOP);
});

it("purges its own records and no one else's files", async () => {
  const place = createShop();
  const where = locate(place.env);
  await split(place);
  const own = String(readJournal(where).entries[0].at);
  const foreign = ['notes.md', join('2024', 'original-0.md'), join(own, 'mine.md')];
  for (const name of foreign) place.write(join(place.state, 'splits', name), 'Mine.');
  purgeSplits(where);
  expect(readdirSync(join(place.state, 'splits'), { recursive: true }).sort()).toEqual(
    [...foreign, '2024', own].sort(),
  );
});
