import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createRandom } from '../../scripts/sample/random.js';
import { locateCache } from '../../src/system/cache.js';
import { locate } from '../../src/system/locations.js';
import { testHome } from '../support/sessions.js';

const RUN_COUNT_AT = 63;

async function startSession() {
  const place = testHome();
  const session = place.started();
  place.save(session);
  await place.line();
  const afterOneMoreTurn = () => {
    session.prompt('Go on.').reply();
    place.save(session);
    return place.kit('statusline', place.statusInput('one', { prompt_cache: { warm: true } }));
  };
  return { place, session, afterOneMoreTurn, path: locateCache(locate(place.env), 'status line code') };
}

it('keeps compiled code from four runs that read one more turn, and not from an empty or a first one', async () => {
  const { place, afterOneMoreTurn, path } = await startSession();
  await place.kit('statusline', {});
  expect(existsSync(path)).toBe(false);
  const kept = [];
  for (let run = 0; run < 6; run++) {
    const { stdout } = await afterOneMoreTurn();
    expect(await place.line()).toBe(stdout);
    kept.push(readFileSync(path, 'latin1'));
  }
  expect(kept.map((code) => kept.indexOf(code))).toEqual([0, 1, 2, 3, 3, 3]);
});

it('adds the code of a later run that goes another way', async () => {
  const { place, session, afterOneMoreTurn, path } = await startSession();
  await afterOneMoreTurn();
  const { size } = statSync(path);
  session.prompt('Look.').use('Bash', { command: 'cat CLAUDE.md' }, 'Be brief.').reply();
  place.save(session);
  await place.line();
  expect(statSync(path).size).toBeGreaterThan(size * 1.05);
});

it('never runs damaged code, and replaces it', async () => {
  const { afterOneMoreTurn, path } = await startSession();
  await afterOneMoreTurn();
  const whole = readFileSync(path);
  const random = createRandom(1);
  const flip = (at) => Buffer.from(whole).fill(~whole[at] & 0xff, at, at + 1);
  const damaged = [
    Buffer.alloc(0),
    whole.subarray(0, 5),
    whole.subarray(0, whole.length >> 1),
    Buffer.from(whole).fill(0, 4096, 8192),
    flip(whole.length - 1),
    ...Array.from({ length: 5 }, () => flip(random.between(8, whole.length - 1))),
  ];
  for (const bytes of damaged) {
    writeFileSync(path, bytes);
    expect(await afterOneMoreTurn()).toMatchObject({
      exitCode: 0,
      stderr: '',
      stdout: expect.stringContaining('cache'),
    });
    // The count of kept runs starts again, so the damaged code was not built on.
    expect(readFileSync(path)[RUN_COUNT_AT]).toBe(1);
    expect(readFileSync(path).equals(bytes)).toBe(false);
  }
});
