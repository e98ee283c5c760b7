import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { fillHistory, stopBackground, takeLock } from '../../src/history/fill.js';
import { launchOnDisk } from '../../src/memory/load-tree.js';
import { locateCache } from '../../src/system/cache.js';
import { locate } from '../../src/system/locations.js';
import { DAY_MS, HOUR_MS } from '../../src/system/time.js';
import { NOON, testHome } from '../support/sessions.js';

/** Old sessions in files that were written just now, as after a copy. */
function withCopiedHistory() {
  const place = testHome();
  for (let at = 0; at < 4; at++) place.save(place.started(`s${at}`, 2, { at: NOON + at * DAY_MS }));
  const folder = join(place.state, 'history');
  const listRecords = () => (existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : []);
  const where = locate(place.env);
  return { ...place, listRecords, where, lock: locateCache(where, 'background work') };
}

it('reads only the sessions whose rows reach the period, whatever the time of their files', async () => {
  const place = withCopiedHistory();
  place.write(place.lock, '');
  const { totals } = await place.json(['--since', '2026-06-13']);
  expect([totals.requests, place.listRecords()]).toEqual([2, ['s3.json']]);
});

it('finds a session of the period of which only the record is left, without the cache', async () => {
  const place = withCopiedHistory();
  await place.summary();
  for (const folder of [place.transcripts, join(place.state, 'cache')]) rmSync(folder, { recursive: true });
  expect((await place.json(['--since', '2026-06-13'])).totals.requests).toBe(2);
});

it('finds the last request behind a row that is longer than the tail it reads first', async () => {
  const place = testHome();
  place.save(place.started('long', 2).prompt('x'.repeat(40_000)).title('No time in this row'));
  expect((await place.json(['--since', '2026-06-10'])).totals.requests).toBe(2);
});

it.each([[['--since', '2026-06-13']], [['install', '--yes']]])('fills history after memtoll %s', async (args) => {
  const place = withCopiedHistory();
  await place.memtoll(args);
  await vi.waitUntil(() => place.listRecords().length === 4 && !existsSync(place.lock), { timeout: 60_000 });
  expect((await place.summary()).totals.requests).toBe(8);
});

it('leaves the work to a process that has the lock, unless that one was killed', () => {
  const place = withCopiedHistory();
  place.write(place.lock, '');
  expect(takeLock(place.where)).toBe(false);
  utimesSync(place.lock, new Date(), new Date(Date.now() - HOUR_MS));
  expect(takeLock(place.where)).toBe(true);
});

it('writes nothing more once it is asked to stop', async () => {
  const place = withCopiedHistory();
  takeLock(place.where);
  const stopped = stopBackground(place.where);
  await expect(fillHistory(place.where, launchOnDisk)).rejects.toThrow('asked to stop');
  await stopped;
  expect([place.listRecords(), existsSync(place.lock)]).toEqual([[], false]);
});
