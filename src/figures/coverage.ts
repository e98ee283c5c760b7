// How many sessions a summary covers, and in how many of them all memory is known.
import { divideCost } from '../ledger/spend.js';
import { sum } from '../system/statistics.js';
import { sumFigures } from './figures.js';
import type { SessionTotals } from './session-totals.js';

export interface Coverage {
  sessions: number;
  /** Set when launch memory is known in some sessions and not in others. */
  known?: { sessions: number; costShare: number | null };
}

export function measureCoverage(sessions: readonly SessionTotals[]): Coverage {
  const whole = sessions.filter(({ tallies }) => tallies.every((tally) => tally.memory.isComplete));
  const known = (whole.length < sessions.length ? whole : [])
    .map(({ tallies }) => sumFigures(tallies))
    .filter(({ memory }) => memory.costUsd !== null);
  if (known.length === 0) return { sessions: sessions.length };
  const memoryUsd = sum(known.map(({ memory }) => memory.costUsd ?? 0));
  const costShare = divideCost(memoryUsd, sum(known.map(({ costUsd }) => costUsd ?? 0)));
  return { sessions: sessions.length, known: { sessions: known.length, costShare } };
}
