import { expect, it } from 'vitest';
import { parseAmount } from '../../src/terminal/flag-values.js';

it.each([
  ['8,000', 8000],
  ['8\u202f000', 8000],
  ["8'000", 8000],
  ['1.1k', 1100],
  ['6M', 6_000_000],
  ['2.5', 2.5],
  ['0.125', 0.125],
])('reads %s', (typed, amount) => {
  expect(parseAmount(typed)).toBe(amount);
});

it.each(['8.000', '1.234.567', '8,5', '0,500', '-1', '', 'k', '1e3', '9'.repeat(400)])('refuses %j', (typed) => {
  expect(() => parseAmount(typed)).toThrow(/thousands|8000 or 8k/);
});
