import { expect, it } from 'vitest';
import { describeSaving, measurePace } from '../../src/figures/saving.js';
import { selectSessions } from '../../src/figures/selection.js';
import { priceSaving } from '../../src/project/price-saving.js';
import { DAY_MS } from '../../src/system/time.js';
import { makeRecord, prices } from './records.js';

const select = (...daysAgo) =>
  selectSessions(daysAgo.map((days) => makeRecord(`s${days}`, { at: Date.now() - days * DAY_MS })));
const price = (sessions, ...parts) => priceSaving({ sessions, allSessions: select(15, 2, 1, 3), prices }, parts);

it('prices a launch token as recent sessions billed theirs, and scales to 30 days', () => {
  // Each session pays $1.35 a million. Two sessions in 15 days are four a month.
  expect(describeSaving(price(select(15, 1), { savedTokens: 100_000 }))).toBe(
    '~100k tokens per session, ~$0.54 a month at your pace',
  );
  expect(price(select(15, 1), { savedTokens: 100_000, isEverywhere: true }).usdPerMonth).toBeCloseTo(1.08);
  expect(price(select(15, 1), { savedTokens: 1, replayed: { sessions: 2, costUsd: 0.5 } }).usdPerMonth).toBeCloseTo(1);
  expect(measurePace(select(90, 1), prices).sessionsPerMonth).toBe(1);
  expect(measurePace(select(1), prices).sessionsPerMonth).toBeCloseTo(30 / 7);
});

it('has no dollars without recent history', () => {
  const saving = price(select(90), { savedTokens: 500 });
  expect(saving).toEqual({ tokensPerSession: 500, usdPerMonth: null });
  expect(describeSaving(saving)).toMatch(/^~500 tokens per session \(dollars unknown/);
});
