import { appendFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { locateCache, openCache } from '../../src/system/cache.js';
import { keyText } from '../../src/system/hash.js';
import { locate } from '../../src/system/locations.js';
import { testHome } from '../support/sessions.js';

function openEntry() {
  const where = locate(testHome().env);
  const read = () => openCache(where, 'key').read();
  const update = (value) => {
    const entry = openCache(where, 'key');
    entry.read();
    entry.update(value);
  };
  return { read, update, path: locateCache(where, 'key') };
}

it('gives the latest of many updates, in a file that stays small', () => {
  const { read, update, path } = openEntry();
  for (let round = 0; round < 50; round++) {
    const value = `${round}\n${'é'.repeat(10_000)}`;
    update(value);
    expect(read()).toBe(value);
    expect(statSync(path).size).toBeLessThan(250_000);
  }
});

it('gives nothing after a torn update, and the next value after that', () => {
  const { read, update, path } = openEntry();
  update('first');
  appendFileSync(path, '\n{"format":');
  expect(read()).toBeUndefined();
  update('second');
  expect(read()).toBe('second');
});

it('keys long texts apart that differ in one place, in order or by padding', () => {
  const text = 'Keep it short. '.repeat(80);
  const changed = Array.from(text, (_, at) => `${text.slice(0, at)}é${text.slice(at + 1)}`);
  const texts = [text, `${text}\0`, `${text}\0\0`, `abcdefgh${text}`, `efghabcd${text}`, ...changed];
  expect(new Set(texts.map(keyText)).size).toBe(texts.length);
});
