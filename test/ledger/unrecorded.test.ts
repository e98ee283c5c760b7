import { expect, it } from 'vitest';
import { parseRow } from '../../src/claude/transcript/parse-row.js';
import { selectSessions } from '../../src/figures/selection.js';
import { NOON, usage } from '../support/sessions.js';
import { MODEL, recordRows, startSession, startWriter } from './in-memory.js';

const counts = (read, written, uncached = 0, output = 0) => ({
  inputTokens: uncached,
  cacheReadInputTokens: read,
  cacheCreationInputTokens: written,
  outputTokens: output,
});
const makeTotal = (modelUsage, more = {}) => ({ type: 'cost-state', startTime: NOON, modelUsage, ...more });
const addTotal = (session, ...args) => session.rows.push(makeTotal(...args));
const addTurn = (session, read, written, more = {}) =>
  session.prompt('Go.').reply({ usage: usage(read, written, { input_tokens: 0, output_tokens: 0, ...more }) });
const listReads = ({ unrecorded }) => unrecorded?.map((each) => each.usage.cacheRead);

it("is the client's total less the recorded requests, with memory's share of a compaction", () => {
  const session = startSession();
  addTurn(session, 0, 20_000);
  addTotal(session.compact(), {
    [`${MODEL}[1m]`]: counts(20_000, 20_000, 0, 70),
    'claude-haiku-4-5': counts(0, 0, 300),
  });
  const { unrecorded, threads, isUnrecordedPartial } = recordRows(session);
  expect(unrecorded).toMatchObject([
    {
      tariff: MODEL,
      usage: { cacheRead: 20_000, cacheWrite5m: 0, output: 70 },
      memory: { cacheRead: threads[0].requests[0].memory.cacheWrite5m },
    },
    { tariff: 'claude-haiku-4-5', usage: { uncached: 300 }, memory: { uncached: 0 } },
  ]);
  expect(isUnrecordedPartial).toBe(false);
});

it('splits writes as the recorded ones are split, where the client does not', () => {
  const session = startSession();
  addTurn(session, 0, 20_000, { cache_creation: { ephemeral_1h_input_tokens: 20_000 } });
  addTotal(session, { [MODEL]: counts(0, 20_500) });
  expect(recordRows(session).unrecorded[0].usage).toMatchObject({ cacheWrite1h: 500, cacheWrite5m: 0 });
});

it('counts each run of a resumed session once, and says when the last has no total yet', () => {
  const session = startSession();
  addTurn(session, 0, 20_000);
  addTotal(session, { [MODEL]: counts(100, 20_000) });
  addTurn(session, 20_000, 0);
  addTotal(session, { [MODEL]: counts(20_300, 20_000) });
  addTurn(session, 20_000, 0);
  const record = recordRows(session);
  expect([listReads(record), record.isUnrecordedPartial]).toEqual([[100, 200], true]);
});

it('leaves out the requests of a run that crashed before its total', () => {
  const session = startSession();
  addTurn(session, 0, 20_000);
  addTotal(session, { [MODEL]: counts(0, 20_000) }, { totalDuration: 9000 });
  addTurn(session, 20_000, 0);
  addTurn(session.wait(60_000), 20_000, 0);
  addTotal(session, { [MODEL]: counts(20_400, 20_000) }, { totalDuration: 18_000 });
  expect(listReads(recordRows(session))).toEqual([400]);
});

it("starts a fork from its parent's total, and is unknown once the parent is gone", () => {
  const fork = startSession();
  addTurn(fork, 0, 20_000);
  const copied = Object.assign(fork.rows.at(-1), { requestSessionId: 'parent' });
  const { total } = parseRow(JSON.stringify(makeTotal({ [MODEL]: counts(5000, 20_000) }))).entry;
  // The client writes its total twice as it exits, and a request can end in between.
  const siblingTotals = [{ ...total, models: [] }, total].map((each) => ({
    ...each,
    at: fork.at,
    lastReplyId: copied.message.id,
  }));
  addTurn(fork.wait(60_000), 20_000, 0);
  addTotal(fork, { [MODEL]: counts(25_700, 20_000) });
  expect([listReads(recordRows(fork, { siblingTotals })), listReads(recordRows(fork))]).toEqual([[700], undefined]);
});

it("leaves memory's part unknown when launch memory is", () => {
  const session = startWriter();
  addTurn(session, 0, 20_000);
  addTotal(session, { [MODEL]: counts(100, 20_000) });
  expect(recordRows(session).unrecorded).toMatchObject([{ memory: null }]);
});

it('does not look for an interrupted reply in a total that leaves it out', () => {
  const session = startSession();
  addTurn(session, 0, 20_000);
  addTurn(session, 20_000, 0);
  session.rows.at(-1).isAbortedMidStream = true;
  addTotal(session, { [MODEL]: counts(300, 20_000) });
  expect(listReads(recordRows(session))).toEqual([300]);
});

it('counts the compaction of a fork that made no request of its own with its original', () => {
  const original = startSession();
  addTurn(original, 0, 20_000);
  addTotal(original, { [MODEL]: counts(0, 20_000) });
  const record = recordRows(original);
  const unrecorded = [{ at: original.at + 9000, tariff: MODEL, usage: { cacheRead: 700 } }];
  const fork = { ...structuredClone(record), id: 'fork', isFork: true, unrecorded };
  expect(selectSessions([fork, record]).map((session) => listReads(session.record))).toEqual([[700]]);
});
