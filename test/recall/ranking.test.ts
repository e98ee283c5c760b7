import { expect, it } from 'vitest';
import { createRanker } from '../../src/recall/ranking.js';

it('ranks rare words above common ones, keeps the order of equals, and stops at the limit', () => {
  const texts = ['queue ledger', 'queue retry', 'queue webhook', 'invoice refund', 'queue invoice'];
  const rank = createRanker(texts, (text) => text.split(' '), new Set(['queue', 'webhook', 'refund']), 4);
  expect(rank('Which queue has the webhook or the refund?')).toEqual([
    'queue webhook',
    'invoice refund',
    'queue ledger',
    'queue retry',
  ]);
  expect(rank('What?')).toEqual([]);
});
