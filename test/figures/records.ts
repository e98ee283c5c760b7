// Hand-made session records, priced at $1 per million uncached tokens so that costs can be checked by eye.
import { selectSessions } from '../../src/figures/selection.js';
import { totalSession } from '../../src/figures/session-totals.js';
import { summarize } from '../../src/figures/summary.js';
import { noUsage } from '../../src/pricing/usage.js';
import { NOON } from '../support/sessions.js';

const RATES = { input: 1, cacheWrite5m: 1.25, cacheWrite1h: 2, cacheRead: 0.1, output: 5 };
export const prices = (tariff) => (tariff === 'unpriced' ? null : RATES);
export const makeUsage = (more) => ({ ...noUsage(), ...more });

/** Written by the first request, and read by the second. */
export const makeLoad = (name, kind, tokens, more = {}) => ({
  name,
  kind,
  evidence: 'transcript',
  size: [tokens, tokens],
  at: NOON,
  reason: 'launch',
  runs: [
    [0, 1, 'written'],
    [1, 1, 'read'],
  ],
  ...more,
});

/** Two requests that cost $1.35 together: a million tokens written, then read. */
export function makeRecord(
  id,
  { at = NOON, usages = [{ cacheWrite5m: 1e6 }, { cacheRead: 1e6 }], main = {}, ...more } = {},
) {
  const requests = usages.map((usage, index) => {
    const time = at + index * 1000;
    return {
      id: `${id}${index}`,
      at: time,
      sentAt: time,
      endedAt: time,
      tariff: 'm',
      usage: makeUsage(usage),
      purpose: 'other',
    };
  });
  const loads = [makeLoad('/app/CLAUDE.md', 'instructions', 100_000)];
  const thread = { id: 'main', launchKnownFrom: 0, compactionTimes: [], requests, loads, ...main };
  const fixed = { folder: 'app', project: '/app', clients: [], isFork: false, skippedLines: 0, quota: [] };
  return { id, createdAt: at, threads: [thread], ...fixed, ...more };
}

export const totalRecords = (records, period?) =>
  selectSessions(records, { period }).map((session) => totalSession(session, prices));

export const summarizeRecords = (records, period?) =>
  summarize({ sessions: totalRecords(records, period), sightings: [], until: NOON });
