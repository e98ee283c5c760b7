import { readFileSync, renameSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import * as deferred from '../../hooks/deferred.js';
import { readSession, summarizeSessions } from '../../src/library.js';
import { locate } from '../../src/system/locations.js';
import { sum } from '../../src/system/statistics.js';
import { readStatus } from '../../statusline/read-status.js';
import { renderStatus } from '../../statusline/render.js';
import { filesUnder, NOON, testHome } from '../support/sessions.js';

const read = (place) => readStatus(place.statusInput(), locate(place.env), () => deferred);

function expectSummaryAgrees(place) {
  let status = read(place);
  while (status.progress !== undefined) status = read(place);
  const { totals } = summarizeSessions([readSession(place.statusInput().transcript_path, place.env)]);
  expect(status.carriedTokens).toBe(totals.memory.carriedTokens);
  expect(status.cacheHitRate).toBeCloseTo(totals.cacheHitRate, 10);
}

/** Each look at the clock takes so long that a run reads about one chunk or one subagent. */
function slowTheClock() {
  let clock = NOON;
  const now = vi.spyOn(Date, 'now').mockImplementation(() => (clock += 700));
  onTestFinished(() => now.mockRestore());
}

it('catches up over several runs, with a checkpoint that does not grow with the session', () => {
  slowTheClock();
  const measureCheckpoint = (turns) => {
    const place = testHome();
    const session = place.started();
    for (let turn = 0; turn < turns; turn++) session.prompt('Go on. '.repeat(500)).reply();
    place.save(session);
    expect(renderStatus(read(place), {})).toContain('catching up');
    expectSummaryAgrees(place);
    // A file's last line is its current value.
    return sum(filesUnder(place.state).map((path) => readFileSync(path, 'utf8').split('\n').at(-1).length));
  };
  expect(measureCheckpoint(1000)).toBeLessThan(measureCheckpoint(100) * 1.5);
});

it('does not take the run that ends the catching up for an ordinary one', () => {
  slowTheClock();
  const place = testHome();
  const session = place.started();
  for (let turn = 0; turn < 100; turn++) session.prompt('Go on. '.repeat(500)).reply();
  place.save(session);
  let status = read(place);
  expect(status.progress).toBeDefined();
  while (status.progress !== undefined) status = read(place);
  expect(status.hasReadOn).toBe(false);
  session.prompt('Go on.').reply();
  place.save(session);
  expect(read(place).hasReadOn).toBe(true);
});

it('counts many subagents, also when an old one grows again', () => {
  slowTheClock();
  const place = testHome();
  place.save(place.started());
  const agents = Array.from({ length: 8 }, (_, at) => place.started('one', 2, { agentId: `a${at}` }));
  agents.forEach(place.save);
  expect(read(place).progress).toBeLessThan(1);
  expectSummaryAgrees(place);
  const before = read(place).carriedTokens;
  for (const agent of [agents[0], agents[7]]) {
    agent.prompt('More.').reply();
    place.save(agent);
  }
  expectSummaryAgrees(place);
  expect(read(place).carriedTokens).toBeGreaterThan(before);
});

it('starts again when the transcript is rewritten', () => {
  const place = testHome();
  const path = place.save(place.started('one', 3));
  expectSummaryAgrees(place);
  place.write(path, place.started('one', 9, { at: NOON + 5000 }).take());
  expectSummaryAgrees(place);
});

it('leaves out what a fork copied, also after /cd has moved it or its original', async () => {
  const place = testHome();
  const session = place.started('parent', 3);
  const copied = readFileSync(place.save(session), 'utf8');
  // A fork's file is younger than its original's, and a file system's clock is coarse.
  await setTimeout(30);
  session.wait(60_000).prompt('Forked.').reply();
  const rows = (copied + session.take()).replaceAll('"parent"', '"fork"');
  const countCarried = (folder) => {
    const input = place.statusInput('fork', { transcript_path: place.write(`${folder}/fork.jsonl`, rows) });
    const { carriedTokens } = readStatus(input, locate(place.env), () => deferred);
    rmSync(input.transcript_path);
    return carriedTokens;
  };
  const beside = countCarried(place.transcripts);
  expect(beside).toBeLessThan(readStatus(place.statusInput('parent'), locate(place.env), () => deferred).carriedTokens);
  expect(countCarried(`${place.transcripts}-second`)).toBe(beside);
  renameSync(place.transcripts, `${place.transcripts}-third`);
  expect(countCarried(`${place.transcripts}-fourth`)).toBe(beside);
});
