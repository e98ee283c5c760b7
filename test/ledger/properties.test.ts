import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readSession, summarizeSessions } from '../../src/library.js';
import { splitLines } from '../../src/markdown/blocks.js';
import { locate } from '../../src/system/locations.js';
import { sum } from '../../src/system/statistics.js';
import { readStatus } from '../../statusline/read-status.js';
import { conversations, writeTranscript } from '../support/random-session.js';
import { testHome } from '../support/sessions.js';

function harness() {
  const place = testHome();
  const path = place.write(join(place.transcripts, 'one.jsonl'), '');
  const where = locate(place.env);
  return {
    path,
    restart(bytes) {
      rmSync(place.state, { recursive: true, force: true });
      writeFileSync(path, bytes);
    },
    status: () => readStatus(place.statusInput(), where, () => ({ launchOnDisk: () => undefined })),
    totals: () => summarizeSessions([readSession(path, place.env)]).totals,
  };
}

it('gives the same status for any split of the bytes as for one pass', () => {
  const { path, restart, status } = harness();
  fc.assert(
    fc.property(conversations, fc.array(fc.nat(1000), { maxLength: 12, size: 'max' }), (steps, cuts) => {
      const bytes = Buffer.from(writeTranscript(steps));
      restart(bytes);
      const whole = status();
      restart('');
      let from = 0;
      for (const to of [...cuts.sort((a, b) => a - b), 1000].map((cut) => Math.floor((cut / 1000) * bytes.length))) {
        appendFileSync(path, bytes.subarray(from, to));
        status();
        from = to;
      }
      expect(status()).toEqual({ ...whole, costShare: expect.closeTo(whole.costShare, 9) });
    }),
    { numRuns: 25 },
  );
});

it('is not changed by repeated rows', () => {
  const { restart, totals } = harness();
  fc.assert(
    fc.property(conversations, fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1 }), (steps, repeats) => {
      const rows = splitLines(writeTranscript(steps));
      restart(rows.join(''));
      const clean = totals();
      for (const [which, later] of repeats)
        rows.splice((which % rows.length) + 1 + (later % 20), 0, rows[which % rows.length]);
      restart(rows.join(''));
      expect(totals()).toEqual(clean);
    }),
    { numRuns: 25 },
  );
});

it('is not changed by rows that come before their parents, in one pass or in two', () => {
  const { path, restart, status, totals } = harness();
  fc.assert(
    fc.property(conversations, fc.nat(), fc.nat(), fc.nat(), (steps, which, distance, cut) => {
      // Only their order tells which branch is the later one.
      const rows = splitLines(writeTranscript(steps.filter(([step]) => step !== 'rewind' && step !== 'compact')));
      restart(rows.join(''));
      const clean = [status(), totals()];
      const from = which % rows.length;
      rows.splice(distance % (from + 1), 0, ...rows.splice(from, 2));
      restart(rows.slice(0, cut % rows.length).join(''));
      status();
      appendFileSync(path, rows.slice(cut % rows.length).join(''));
      status();
      expect([status(), totals()]).toEqual([
        { ...clean[0], costShare: expect.closeTo(clean[0].costShare, 9) },
        clean[1],
      ]);
    }),
    { numRuns: 25 },
  );
});

it('loses no request to rows that descend from each other', () => {
  const { restart, totals } = harness();
  const rows = splitLines(writeTranscript([['prompt', 1]])).map((line) => JSON.parse(line));
  rows[0].parentUuid = rows.at(-1).uuid;
  restart(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  expect(totals().requests).toBe(2);
});

it('never carries more than the requests could hold, and the status line agrees with the summary', () => {
  const { restart, status, totals } = harness();
  fc.assert(
    fc.property(conversations, (steps) => {
      restart(writeTranscript(steps));
      const { memory, usage, requests, cacheHitRate } = totals();
      expect(memory.carriedTokens).toBeLessThanOrEqual(usage.cacheRead + usage.cacheWrite + usage.uncached);
      expect(sum(Object.values(memory.sources.find(({ kind }) => kind === 'instructions').copies))).toBe(requests);
      expect(status()).toMatchObject({
        cacheHitRate,
        carriedTokens: memory.carriedTokens,
        costShare: expect.closeTo(memory.costShare, 9),
      });
    }),
    { numRuns: 25 },
  );
});
