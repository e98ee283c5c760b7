import { expect, it } from 'vitest';
import { locate } from '../../src/system/locations.js';
import { estimateSize, hasExactCount, measureText } from '../../src/tokens/estimate.js';
import { exactCountsPath, readExactCounts, rememberExactCounts } from '../../src/tokens/exact-counts.js';
import { testHome } from '../support/sessions.js';

const TEXT = 'Keep the staging password in the vault.';
const [OLDER, NEWER] = ['claude-haiku-4-5', 'claude-opus-4-8'];

function setUp() {
  const place = testHome();
  const where = locate(place.env);
  const remember = (model, tokens) => rememberExactCounts(where, model, [{ text: TEXT, tokens }]);
  return { place, where, remember, path: exactCountsPath(where) };
}

it('keeps a count for each tokenizer, for that text alone, and stores no text', () => {
  const { place, where, remember, path } = setUp();
  const [estimate, edited] = [estimateSize(TEXT), estimateSize(`${TEXT}!`)];
  remember(NEWER, 500);
  const exact = readExactCounts(where);
  expect(estimateSize(TEXT)).toEqual(estimate);
  expect([measureText(TEXT, exact), measureText(`${TEXT}!`, exact)]).toEqual([[estimate[0], 500], edited]);
  expect([hasExactCount(TEXT, exact, OLDER), hasExactCount(TEXT, exact, NEWER)]).toEqual([false, true]);
  remember(OLDER, 400);
  // The hash is part of the stored format.
  expect(place.read(path)).toBe('{"format":1,"counts":{"auobni4uyslt":[400,500]}}');
});

it('drops the oldest counts once there are too many', () => {
  const { where, remember } = setUp();
  remember(NEWER, 500);
  const others = Array.from({ length: 1000 }, (_, at) => ({ text: `text ${at}`, tokens: 9 }));
  rememberExactCounts(where, NEWER, others);
  expect([TEXT, 'text 0'].map((text) => hasExactCount(text, readExactCounts(where), NEWER))).toEqual([false, true]);
});

it('replaces a damaged file, and leaves a newer one alone', () => {
  const { place, remember, path } = setUp();
  place.write(path, '{"format":1,"coun');
  expect(remember(NEWER, 500)).toBeUndefined();
  place.write(path, '{"format":2}');
  expect(remember(NEWER, 500)).toContain('newer memtoll');
  expect(place.read(path)).toBe('{"format":2}');
});
