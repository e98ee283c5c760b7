import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { decodeSession, encodeSession } from '../../src/history/record-format.js';
import { describeReason } from '../../src/ledger/reasons.js';
import { ROOT } from '../support/home.js';
import { copies, sourceNamed, testHome } from '../support/sessions.js';
import { withOldSession } from './old-sessions.js';

const RELEASED = readFileSync(join(ROOT, 'test/fixtures/history-format-1.json'), 'utf8');
const oldPath = (place) => join(place.state, 'history/-w-app/one.json');

/** The session's record as the release would have written it. */
async function saveAsFormat1(place) {
  const MEMTOLL_HOME = join(place.root, 'scratch');
  await place.json(['--all'], { env: { MEMTOLL_HOME } });
  const { marks, diskLaunch, projectSettings, ...record } = JSON.parse(
    place.read(join(MEMTOLL_HOME, 'history/one.json')),
  );
  rmSync(MEMTOLL_HOME, { recursive: true });
  for (const load of record.threads.flatMap(({ loads }) => loads)) load.reason = describeReason(load);
  place.write(oldPath(place), JSON.stringify({ ...record, format: 1 }));
}

it('migrates every field of format 1', () => {
  const { format, marks, ...migrated } = JSON.parse(encodeSession(decodeSession(RELEASED)));
  for (const load of migrated.threads[0].loads) Object.assign(load, { reason: describeReason(load), via: undefined });
  expect(format).toBe(3);
  expect({ ...migrated, format: 1 }).toEqual(JSON.parse(RELEASED));
});

it('carries fields that it does not know through', () => {
  const file = JSON.parse(encodeSession(decodeSession(RELEASED)));
  for (const part of [file, file.threads[0], file.threads[0].loads[0]]) part.later = [1];
  expect(JSON.parse(encodeSession(decodeSession(JSON.stringify(file))))).toEqual(file);
});

it('counts a record of format 1, and migrates it once', async () => {
  const place = testHome();
  place.write(oldPath(place), RELEASED);
  const { totals } = await place.summary();
  expect(totals).toMatchObject({ requests: 8, memory: { isPartial: false } });
  expect(sourceNamed(totals, 'CLAUDE.md').copies).toEqual(copies(6, 2));
  expect(readdirSync(join(place.state, 'history'))).toEqual(['one.json']);
  expect((await place.summary()).totals).toEqual(totals);
});

it('keeps the sizes that format 1 took from disk, and the files that they pointed to', async () => {
  const place = withOldSession();
  await saveAsFormat1(place);
  const { totals } = await place.json(['--all'], { env: { MEMTOLL_HOME: join(place.root, 'other') } });
  place.write('CLAUDE.md', 'Short today.');
  expect((await place.summary()).totals).toEqual(totals);
});

it('takes new requests from an older archiver that is still running, but not its repricing', async () => {
  const place = withOldSession();
  const { memory } = (await place.summary()).totals;
  place.write('CLAUDE.md', 'Short today.');
  place.session.prompt('More.').reply();
  place.save(place.session);
  await saveAsFormat1(place);
  rmSync(place.path);
  expect((await place.summary()).totals).toMatchObject({ requests: 3, memory: { launchTokens: memory.launchTokens } });
});
