import fc from 'fast-check';
import { expect, it } from 'vitest';
import { estimateSize } from '../../src/tokens/estimate.js';
import { RULES, testHome } from '../support/sessions.js';

it('counts the same for a file with a BOM or CRLF', () => {
  const text = `${RULES}\nПривет, 日本語。\n`;
  expect(estimateSize(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(estimateSize(text));
});

it('picks the tokenizer by model, and the newer one counts more', async () => {
  const place = testHome();
  place.write('a.md', RULES);
  const models = ['claude-haiku-4-5', 'claude-opus-4-6', 'claude-opus-4-7', 'claude-sonnet-5'];
  const counts = await Promise.all(
    models.map(async (model) => (await place.json(['count', 'a.md', '--model', model])).files[0].tokens),
  );
  const [older, newer] = estimateSize(RULES);
  expect(counts).toEqual([older, older, newer, newer]);
  expect(newer / older).toBeGreaterThan(1.2);
});

it('gives a positive whole number for any text', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), (text) =>
      estimateSize(text).every((tokens) => Number.isInteger(tokens) && tokens > 0),
    ),
  );
});
