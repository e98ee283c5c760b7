import { expect, it } from 'vitest';
import { groupLosses } from '../../src/figures/cache-tally.js';
import { DAY_MS } from '../../src/system/time.js';
import { NOON } from '../support/sessions.js';
import { makeLoad, makeRecord, makeUsage, summarizeRecords } from './records.js';

const near = (value) => expect.closeTo(value, 9);
const claudeMd = makeLoad('/app/CLAUDE.md', 'instructions', 100_000);

it('totals extensions beside memory, and leaves every figure of memory as it was', () => {
  const extensions = [
    makeLoad('skill:ship', 'listing', 20_000, { origin: 'user' }),
    makeLoad('skill:ship', 'body', 40_000, { runs: [[1, 1, 'uncached']] }),
  ];
  const main = { loads: [claudeMd, ...extensions], uses: [{ name: 'skill:ship', request: 1 }] };
  const records = [makeRecord('a', { main })];
  const untouched = structuredClone(records);
  const { totals } = summarizeRecords(records);
  const plain = summarizeRecords([makeRecord('a')]).totals;
  expect(totals.memory).toEqual(plain.memory);
  expect(totals.extensions).toMatchObject({
    launchTokens: 20_000,
    carriedTokens: 80_000,
    costUsd: near(0.067),
    sources: [
      { kind: 'body', uses: 1 },
      { kind: 'listing', uses: 1, origin: 'user' },
    ],
  });
  expect(plain.extensions).toMatchObject({ launchTokens: null, carriedTokens: null, costUsd: null });
  expect(records).toEqual(untouched);
});

it('puts unrecorded requests on the day of the work before them, outside the recorded cost', () => {
  const entry = {
    at: NOON + 3 * DAY_MS,
    tariff: 'm',
    usage: makeUsage({ uncached: 5e5 }),
    memory: makeUsage({ uncached: 1e5 }),
  };
  const records = [makeRecord('a', { unrecorded: [entry] }), makeRecord('b', { at: NOON + DAY_MS })];
  const { totals, days } = summarizeRecords(records);
  expect(totals).toMatchObject({
    costUsd: near(2.7),
    unrecorded: { usage: { uncached: 5e5 }, costUsd: 0.5, memoryCostUsd: 0.1, isPartial: true },
  });
  expect(days.map((day) => day.unrecorded?.costUsd)).toEqual([0.5, undefined]);
  expect(summarizeRecords(records, { since: NOON + DAY_MS, until: Infinity }).totals.unrecorded).toBeNull();

  const unknown = [makeRecord('a', { unrecorded: [] }), makeRecord('b', { unrecorded: [{ ...entry, memory: null }] })];
  expect(summarizeRecords(unknown).totals.unrecorded).toMatchObject({ costUsd: 0.5, memoryCostUsd: null });
});

it('takes the size of a file from its whole copy, not from a later grep', () => {
  const grep = makeLoad(claudeMd.name, 'instructions', 10, { reason: 'searched', at: NOON + DAY_MS });
  const records = [
    makeRecord('a', { main: { loads: [claudeMd, grep] } }),
    makeRecord('b', { main: { loads: [grep] } }),
  ];
  const { totals, sessions } = summarizeRecords(records);
  expect([totals, ...sessions].map(({ memory }) => memory.sources[0].tokens)).toEqual([100_000, 100_000, 10]);
});

it('has no cost for memory when no prompt was reported, and never more than the whole', () => {
  const silent = summarizeRecords([makeRecord('a', { usages: [{ output: 5 }, { output: 5 }] })]);
  expect(silent.totals.memory).toMatchObject({ carriedTokens: 200_000, costUsd: null, costShare: null });
  expect(silent.warnings).toEqual([expect.stringContaining('2 requests reported no input tokens')]);

  const { costUsd, memory } = summarizeRecords([
    makeRecord('a', { usages: [{ uncached: 1 }, { uncached: 1 }] }),
  ]).totals;
  expect(memory.costUsd).toBeLessThanOrEqual(costUsd);
  expect(memory.sources[0].costUsd).toBeCloseTo(costUsd, 12);
});

it('prices memory that was written for an hour at the price of an hour', () => {
  const { memory } = summarizeRecords([
    makeRecord('a', { usages: [{ cacheWrite1h: 1e6 }, { cacheRead: 1e6 }] }),
  ]).totals;
  expect(memory.costUsd).toEqual(near(0.1 * 2 + 0.1 * 0.1));
});

it("bills what no record itemises from what memory leaves of each request's read", () => {
  const usages = [{ cacheWrite5m: 1e6 }, { cacheRead: 120_000, cacheWrite5m: 880_000 }];
  const { base } = summarizeRecords([makeRecord('a', { usages, main: { unitemised: [50_000, 50_000] } })]).totals;
  expect(base.costUsd).toEqual(near(0.05 * 1.25 + 0.02 * 0.1 + 0.03 * 1.25));
});

it('lists the dearest cause of lost caches first, and the largest where no price is known', () => {
  const listOrder = (...losses) =>
    groupLosses(losses.map(([cause, tokens, costUsd]) => ({ cause, count: 1, tokens, costUsd }))).causes.map(
      ({ cause }) => cause,
    );
  for (const costs of [
    [1, 2],
    [null, null],
  ]) {
    const losses = [
      ['unknown', 10, costs[0]],
      ['model switch', 20, costs[1]],
    ];
    expect([listOrder(...losses), listOrder(...losses.toReversed())]).toEqual(
      Array(2).fill(['model switch', 'unknown']),
    );
  }
});

it("shares a listing's copies and cost among its entries by their sizes", () => {
  const parts = [
    ['skill:a', 30_000, 30_000],
    ['skill:b', 10_000, 10_000],
  ];
  const loads = [makeLoad('skill:a', 'listing', 40_000, { parts })];
  expect(summarizeRecords([makeRecord('a', { main: { loads } })]).totals.extensions.sources).toMatchObject([
    { name: 'skill:a', carriedTokens: 60_000, costUsd: near(0.03 * 1.35) },
    { name: 'skill:b', carriedTokens: 20_000, costUsd: near(0.01 * 1.35) },
  ]);
});
