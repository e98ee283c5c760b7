import { existsSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { listAccounts } from '../../src/history/accounts.js';
import { listHoldings } from '../../src/history/catalog.js';
import { claim, createClaims, markDone, waitUntilDone } from '../../src/history/claims.js';
import { countWorkers, startWorkers } from '../../src/history/workers.js';
import { stampFile } from '../../src/system/files.js';
import { locate } from '../../src/system/locations.js';
import { ROOT } from '../support/home.js';
import { testHome } from '../support/sessions.js';
import { withOldSession } from './old-sessions.js';

function start(place, script = join(ROOT, 'dist/worker.js')) {
  const where = locate(place.env);
  const holdings = listAccounts(where, []).flatMap((each) => listHoldings(each, () => undefined));
  const entries = holdings.map((holding) => ({ id: holding.id, holdings: [holding] }));
  const workers = startWorkers(script, 2, where, entries);
  onTestFinished(workers.stop);
  return { workers, entries, recordPaths: holdings.map(({ recordPath }) => recordPath) };
}

it.each([
  [[100, 100], 8, 0],
  [[200, 200], 8, 1],
  [[200, 200], 1, 0],
  [[5000], 8, 0],
  [[300, 200, 100, 100], 8, 2],
  [[900, 900, 900, 900, 900, 900], 8, 3],
])('gives sessions of %j MB on %i cores %i workers', (megabytes, cores, count) => {
  const entries = megabytes.map((size) => ({
    holdings: [{ transcripts: [{ main: { sizeBytes: size * 1e6 }, subagents: [] }] }],
  }));
  expect(countWorkers(entries, cores)).toBe(count);
});

it('gives a session to one thread, and lets the others wait for it or give up', () => {
  const claims = createClaims(2);
  expect([claim(claims, 1), claim(claims, 1), claim(claims, 0)]).toEqual([true, false, true]);
  markDone(claims, 1);
  expect([claim(claims, 1), waitUntilDone(claims, 1, 0), waitUntilDone(claims, 0, 0)]).toEqual([false, true, false]);
});

it('saves the records that the main thread would, so that it reads no transcript again', async () => {
  const place = withOldSession();
  for (let turns = 1; turns <= 6; turns++) place.save(place.started(`new-${turns}`, turns));
  const alone = await place.summary();
  const history = join(place.state, 'history');
  const readRecords = () => readdirSync(history).map((name) => place.read(join(history, name)));
  const records = readRecords();
  rmSync(place.state, { recursive: true });

  const { recordPaths } = start(place);
  await vi.waitUntil(() => recordPaths.every(existsSync), { timeout: 20_000 });
  const stamps = recordPaths.map(stampFile);
  expect(readRecords()).toEqual(records);
  expect(await place.summary()).toEqual(alone);
  expect(recordPaths.map(stampFile)).toEqual(stamps);
});

it('leaves every session to the main thread when its workers fail', async () => {
  const place = testHome();
  place.save(place.started('one', 3));
  const sign = join(place.root, 'started');
  const script = `require('node:fs').writeFileSync(${JSON.stringify(sign)}, ''); throw new Error();`;
  const { workers, entries } = start(place, place.write('broken.cjs', script));
  await vi.waitUntil(() => existsSync(sign), { timeout: 20_000 });
  entries.forEach(workers.takeOver);
  expect((await place.summary()).totals.requests).toBe(3);
});

it('counts all of a large history, and warns once when it cannot be saved', async () => {
  const place = testHome();
  // A file with a hole takes no room, and the hole is one oversized line.
  for (const id of ['one', 'two', 'three', 'four']) truncateSync(place.save(place.started(id, 2)), 101e6);
  place.write(join(place.state, 'history'), 'In the way.');
  const { totals, warnings } = await place.summary();
  expect(totals.requests).toBe(8);
  expect(warnings).toEqual([expect.stringContaining('could not be saved'), expect.stringContaining('Skipped 4')]);
});
