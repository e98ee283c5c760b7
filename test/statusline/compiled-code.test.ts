import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createRandom } from '../../scripts/sample/random.js';
import { locateCache } from '../../src/system/cache.js';
import { locate } from '../../src/system/locations.js';
import { testHome } from '../support/sessions.js';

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
  return { place, afterOneMoreTurn, path: locateCache(locate(place.env), 'status line code') };
}

it('keeps compiled code from a run that read one more turn, and not from an empty or a first one', async () => {
  const { place, afterOneMoreTurn, path } = await startSession();
  await place.kit('statusline', {});
  expect(existsSync(path)).toBe(false);
  const { stdout } = await afterOneMoreTurn();
  const kept = readFileSync(path);
  expect(await place.line()).toBe(stdout);
  await afterOneMoreTurn();
  expect(readFileSync(path).equals(kept)).toBe(true);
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
    expect(readFileSync(path).equals(bytes)).toBe(false);
  }
});
