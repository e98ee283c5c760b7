import { expect, it } from 'vitest';
import { createPriceList, makeTariff } from '../../src/pricing/look-up.js';
import { noUsage, sumUsage } from '../../src/pricing/usage.js';

const findRates = (model, modes = {}, settings = undefined) =>
  createPriceList(settings)(makeTariff(model, { isFast: false, isUsOnly: false, promptTokens: 0, ...modes }));

it.each([
  ['claude-opus-4-8', 5, 0.5],
  ['claude-opus-4-1-20250805', 15, 1.5],
  ['claude-opus-5-6[1m]', 4, 0.2],
  ['claude-sonnet-4-5@20250929', 3, 0.3],
  ['global.anthropic.claude-sonnet-4-5-20250929-v1:0', 3, 0.3],
  ['eu.anthropic.claude-haiku-4-5-20251001-v1:0', 1.1, 0.11],
  ['claude-3-5-haiku-20241022', 0.8, 0.08],
  ['claude-3-7-sonnet-latest', 3, 0.3],
  ['anthropic/claude-3.5-sonnet:beta', 3, 0.3],
  ['anthropic/claude-opus-4.6', 5, 0.5],
  ['anthropic/claude-4.6-opus-20260205', 5, 0.5],
  ['claude-4-sonnet-20250514', 3, 0.3],
  ['claude-opus-4-0', 15, 1.5],
])('prices %s at $%d, and reads at $%d', (model, input, cacheRead) => {
  const close = (value) => expect.closeTo(value, 9);
  expect(findRates(model)).toEqual({
    input: close(input),
    cacheRead: close(cacheRead),
    cacheWrite5m: close(input * 1.25),
    cacheWrite1h: close(input * 2),
    output: close(input * 5),
    searchUsd: 0.01,
  });
});

it('never prices a model by part of its id', () => {
  expect(['claude-opus-4-9', 'claude-opus-5-61', 'constructor'].map((model) => findRates(model))).toEqual([
    null,
    null,
    null,
  ]);
});

it("applies fast mode, long prompts and the user's prices", () => {
  expect(findRates('claude-opus-5', { isFast: true }).input).toBe(10);
  expect(findRates('claude-opus-4-6', { isFast: true }).input).toBe(30);
  expect(findRates('claude-haiku-5-5', { promptTokens: 100_001 }).input).toBe(0.5);
  expect(
    findRates('claude-new-9', {}, { prices: { 'claude-new-9': { input: 10, output: 20 } }, priceMultiplier: 0.5 }),
  ).toMatchObject({ input: 5, cacheRead: 0.5, output: 10 });
});

it('adds up web searches with the tokens', () => {
  const parts = [2, 0, 3].map((searches) => ({ usage: { ...noUsage(), output: 1, searches } }));
  expect(sumUsage(parts)).toMatchObject({ output: 3, searches: 5 });
});
