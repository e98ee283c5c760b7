import { expect, it } from 'vitest';
import { mergeThreads } from '../../src/history/merge-threads.js';
import { makeLoad, makeRecord } from '../figures/records.js';

const makeThread = (evidence, tokens) =>
  makeRecord('a', { main: { loads: [makeLoad('/app/CLAUDE.md', 'instructions', tokens, { evidence })] } }).threads[0];

it.each([
  ['hook', 'disk', 100],
  ['transcript', 'hook', 100],
  ['disk', 'hook', 200],
  ['hook', 'hook', 200],
])('joins launch memory known from the %s with a new reading from the %s to %i tokens', (kept, fresh, tokens) => {
  const { loads } = mergeThreads(makeThread(kept, 100), makeThread(fresh, 200), true);
  expect(loads.map(({ size }) => size[0])).toEqual([tokens]);
});
