// History that a sync tool carries between machines.

import { renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testHome } from '../support/sessions.js';

const UUID = '11111111-1111-4111-8111-111111111111';

describe.each([UUID, 'plain'])('session %s', (id) => {
  it.each(['.sync-conflict-20261220-101010-ABCDEFG', " (laptop's conflicted copy)", ' 2', '-LAPTOP'])(
    'is one with its conflict copy %j, whichever holds more',
    async (suffix) => {
      const place = testHome();
      const [record, copy] = ['', suffix].map((each) => join(place.state, `history/${id}${each}.json`));
      const session = place.started(id, 2);
      const transcript = place.save(session);
      await place.summary();
      const earlier = place.read(record);
      session.prompt('More.').reply();
      place.save(session);
      await place.summary();
      rmSync(transcript);
      renameSync(record, copy);
      place.write(record, earlier);
      expect((await place.summary()).sessions).toMatchObject([{ id, requests: 3 }]);
    },
  );
});

it('does not rewrite a record when only the times of its files have changed', async () => {
  const place = testHome();
  const transcript = place.save(place.started(UUID, 2));
  const record = join(place.state, `history/${UUID}.json`);
  await place.summary();
  const saved = [place.read(record), statSync(record).ino];
  for (const change of [
    () => utimesSync(transcript, new Date(), new Date(Date.now() + 5000)),
    () => rmSync(transcript),
  ]) {
    change();
    expect((await place.summary()).totals.requests).toBe(2);
    expect([place.read(record), statSync(record).ino]).toEqual(saved);
  }
});
