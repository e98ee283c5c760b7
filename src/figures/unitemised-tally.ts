// The part of Claude Code's own prompt that no record names. It has no known place of its own, but it lies before the
// conversation. So it takes what the loads leave of a request's cache read, then of its write, then of the rest.

import { MAIN_THREAD } from '../ledger/fold/state.js';
import { BILLINGS, type Billing } from '../ledger/model.js';
import type { ThreadRecord } from '../ledger/session.js';
import { MILLION } from '../pricing/look-up.js';
import { promptTokens, writtenTokens } from '../pricing/usage.js';
import { memoize } from '../system/memoize.js';
import { addKnown } from '../system/statistics.js';
import type { Tokenizer } from '../tokens/size.js';
import { type CountedRequests, findOrAddSource, rateFor } from './source-tally.js';

const UNITEMISED_NAME = 'not itemised';

/** For each billing and tokenizer, how the loads' tokens change from one request to the next. */
function listChanges({ loads, requests }: ThreadRecord, tokenizer: Tokenizer): Record<Billing, Float64Array> {
  const create = (): Float64Array => new Float64Array(requests.length + 1);
  const changes = { read: create(), written: create(), uncached: create() };
  for (const { runs, size } of loads) {
    for (const [first, length, billing] of runs) {
      (changes[billing][first] as number) += size[tokenizer];
      (changes[billing][first + length] as number) -= size[tokenizer];
    }
  }
  return changes;
}

export function addUnitemised(thread: ThreadRecord, counted: CountedRequests): void {
  const { unitemised: size } = thread;
  if (!size) return;
  const listLoadTokens = memoize((tokenizer: Tokenizer) => {
    const tokens = listChanges(thread, tokenizer);
    for (const each of Object.values(tokens))
      for (let at = 1; at < each.length; at++) (each[at] as number) += each[at - 1] as number;
    return tokens;
  });
  for (const [index, entry] of counted.entries()) {
    if (!entry || size[entry.tokenizer] === 0 || promptTokens(entry.request.usage) === 0) continue;
    const { request, rates, tokenizer, day } = entry;
    const prompt = request.firstCall ?? request.usage;
    const billed = { read: prompt.cacheRead, written: writtenTokens(prompt), uncached: prompt.uncached };
    const source = findOrAddSource(day.sources, { name: UNITEMISED_NAME, kind: 'system', evidence: 'transcript' });
    let left = size[tokenizer];
    let isCounted = false;
    for (const billing of BILLINGS) {
      const tokens = Math.min(
        left,
        Math.max(0, billed[billing] - (listLoadTokens(tokenizer)[billing][index] as number)),
      );
      left -= tokens;
      source.carriedTokens += tokens;
      if (rates) source.costUsd = addKnown(source.costUsd, (tokens * rateFor(billing, rates, request)) / MILLION);
      // A copy that spans two parts of the prompt is billed as the part that holds its middle.
      if (isCounted || left > size[tokenizer] / 2) continue;
      source.copies[billing]++;
      isCounted = true;
    }
    if (thread.id === MAIN_THREAD || source.tokens === 0)
      Object.assign(source, { tokens: size[tokenizer], lastAt: request.at });
  }
}
