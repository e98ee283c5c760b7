// The whole bill: its parts, lost caches, cache lifetimes, plugins' own calls and the next step.
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSession, summarizeSessions } from '../../../src/library.js';
import { DAY_MS, formatIsoDay, MINUTE_MS } from '../../../src/system/time.js';
import { tokensOfText } from '../../../src/tokens/estimate.js';
import { work } from '../../audit/support.js';
import { APPLY, createShop } from '../../cut/support.js';
import { NOON, sourceNamed, testHome, usage } from '../../support/sessions.js';

const forAnHour = (read, written) => usage(read, written, { cache_creation: { ephemeral_1h_input_tokens: written } });
const lastMessage = (session) => session.rows.at(-1).message;

/** Each step is a pause in minutes, a usage, and what else its reply has. */
function play(place, steps, id = 'one', at = NOON) {
  const session = place.writer(id, { at }).launch([place.claudeMd]);
  for (const [minutes, counts, { reason = undefined, model = undefined, before = undefined } = {}] of steps) {
    before?.(session);
    session
      .wait(minutes * MINUTE_MS)
      .prompt('Go on.')
      .reply({ usage: counts, model });
    if (reason) lastMessage(session).diagnostics = { cache_miss_reason: { type: reason } };
  }
  place.save(session);
  return session;
}

describe('lost caches', () => {
  const first = [0, usage(0, 100_000)];
  const lost = usage(0, 100_000);
  it.each([
    ['a pause past five minutes', [first, [6, lost, { reason: 'tools_changed' }]], 'cache expired'],
    ['a prefix written for minutes, rewritten for an hour', [first, [6, forAnHour(0, 100_000)]], 'cache expired'],
    [
      'a prefix written for an hour, rewritten for minutes',
      [
        [0, forAnHour(0, 100_000)],
        [6, lost],
      ],
      'unknown',
    ],
    [
      'an hour-long prefix that was only read since',
      [
        [0, forAnHour(0, 100_000)],
        [0, usage(100_000, 0)],
        [6, lost],
      ],
      'unknown',
    ],
    ['another model after a pause', [first, [6, lost, { model: 'claude-sonnet-5' }]], 'model switch'],
    ["the API's reason", [first, [0, lost, { reason: 'system_changed' }]], 'system prompt changed'],
    ['a reason that names no change', [first, [0, lost, { reason: 'unavailable' }]], 'unknown'],
    ['a compaction', [first, [0, lost, { before: (session) => session.compact() }]], undefined],
    ['a small difference', [first, [0, usage(99_000, 5000)]], undefined],
  ])('judges %s', async (_, steps, cause) => {
    const place = testHome();
    play(place, steps);
    const { causes } = (await place.summary()).totals.cacheLosses;
    expect(causes.map((each) => [each.cause, each.count, each.tokens])).toEqual(cause ? [[cause, 1, 100_000]] : []);
  });

  it('loses nothing by a rewind, also once the transcript is gone', async () => {
    const place = testHome();
    let start = '';
    const remember = (session) => {
      start = session.lastRowId;
    };
    const rewind = (session) => {
      session.lastRowId = start;
    };
    const session = play(place, [
      first,
      [0, usage(100_000, 50_000), { before: remember }],
      [0, usage(100_000, 30_000), { before: rewind }],
      [0, usage(0, 130_000), { reason: 'tools_changed' }],
    ]);
    const fresh = (await place.summary()).totals.cacheLosses;
    rmSync(place.pathOf(session));
    expect(fresh.causes).toMatchObject([{ cause: 'tools changed', count: 1, tokens: 130_000 }]);
    expect((await place.summary()).totals.cacheLosses).toEqual(fresh);
  });

  it('prices each at its write less its read, and gives the same figure on every screen', async () => {
    const place = testHome();
    play(place, [
      first,
      [0, usage(60_000, 40_000), { reason: 'messages_changed' }],
      [0, forAnHour(0, 100_000), { reason: 'tools_changed' }],
    ]);
    expect((await place.summary()).totals.cacheLosses.costUsd).toBeCloseTo(0.04 * 5.75 + 0.1 * 9.5, 9);
    const show = async (...args) => (await place.memtoll(args)).stdout;
    expect(await show('--all')).toContain('made up $1.18 of that');
    expect(await show('--all', '--by', 'cause')).toMatch(/tools changed +1 +100k +\$0.95 +Connect MCP/);
    expect(await show('session', 'one')).toMatch(/tools changed +100k +\$0.95.*\n.*messages changed +40.0k +\$0.23/);
    expect(await show('--all', '--format', 'html')).toMatch(/Lost caches.*\$0.95/s);
    expect(await show('export', '--all')).toMatch(
      /"type":"loss".*"name":"tools changed","count":1,"tokens":100000,"costUsd":0.95/,
    );
    expect(await place.line()).toContain('! cache lost: 100k, ~$0.95 (tools changed)');
  });

  it("shows a loss on the status line for five replies, and never against the client's word", async () => {
    const place = testHome();
    const session = play(place, [first, [0, lost]]);
    const withClient = (more) => place.line('one', { prompt_cache: { warm: true, ...more } });
    expect(await withClient({ misses: 0 })).not.toContain('lost');
    expect(await withClient({ misses: 1, last_miss_at: NOON / 1000 - 120 })).not.toContain('lost');
    expect(await withClient({ misses: 1, last_miss_cause: { causes: ['ttl_expired_5m'] } })).toContain(
      '(cache expired)',
    );
    for (let turn = 1; turn <= 5; turn++) {
      session.prompt('Go on.').reply({ usage: usage(100_000, 0) });
      place.save(session);
      expect((await place.line()).includes('cache lost')).toBe(turn < 5);
    }
    const expires_at = Date.UTC(2100, 0, 1, 14, 32) / 1000;
    expect(await withClient({ expires_at })).toContain('warm until 14:32');
    expect(await withClient({ expires_at, recache_tokens_if_cold: 80_000 })).not.toContain('warm');
    expect(await withClient({ warm: false, ttl: '1h', recache_tokens_if_cold: 142_000 })).toContain(
      'rewrites 142k (~$1.35)',
    );
  });
});

it.each([
  ['long pauses on the short cache', 10, (read, written) => usage(0, read + written), '1h'],
  ['short pauses on the short cache', 1, usage, undefined],
  ['long pauses on the long cache', 10, forAnHour, undefined],
  ['short pauses on the long cache', 1, forAnHour, '5m'],
])('advises on the cache lifetime after %s', async (_, minutes, count, advised) => {
  const place = testHome();
  play(
    place,
    Array.from({ length: 10 }, (_, at) => [minutes, count(at * 50_000, 50_000)]),
  );
  const { nextStep, totals } = await place.summary();
  expect(nextStep?.source).toBe(advised);
  const { as5mUsd, as1hUsd, inUse } = totals.cacheLifetime;
  // The replay under the lifetime in use is what really happened.
  expect(inUse === '1h' ? as1hUsd : as5mUsd).toBeCloseTo(totals.costUsd - totals.outputUsd, 9);
});

it('gives every dollar one part, whatever the usage', async () => {
  const count = fc.oneof(fc.constant(0), fc.nat(3000), fc.nat(200_000));
  const step = fc.record({ read: count, written: count, searches: fc.nat(2), minutes: fc.nat(900), act: fc.nat(6) });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 8 }), async (steps) => {
      const place = testHome();
      const session = place
        .writer()
        .launch([place.claudeMd])
        .skills([{ name: 'ship', description: 'Ships it.' }]);
      session.attach({
        type: 'prompt_snapshot',
        systemPrompt: ['Be brief.'],
        tools: [{ name: 'Read', description: place.claudeMd.text }],
      });
      for (const { read, written, searches, minutes, act } of steps) {
        const counts = usage(read, written, { server_tool_use: { web_search_requests: searches } });
        if (act === 0) session.compact();
        session.wait(minutes * MINUTE_MS).prompt('Go on.');
        if (act === 1)
          session.use('Write', { file_path: join(place.memory, 'a.md'), content: 'A fact.' }, 'ok', { usage: counts });
        else session.reply({ usage: counts, model: [undefined, 'claude-haiku-4-5', 'unpriced'][act % 3] });
      }
      place.save(session);
      const { totals, days, sessions } = await place.summary();
      for (const row of [totals, ...days, ...sessions]) {
        const parts = [
          row.memory.costUsd,
          row.extensions.costUsd,
          row.base.costUsd,
          row.conversationUsd,
          row.outputUsd,
          row.feesUsd,
        ];
        expect(Math.min(...parts)).toBeGreaterThanOrEqual(0);
        expect(parts.reduce((a, b) => a + b)).toBeCloseTo(row.costUsd ?? 0, 9);
      }
    }),
    { numRuns: 40 },
  );
});

it("sizes Claude Code's own part by what the first request leaves, and bills it where it lies", async () => {
  const place = testHome();
  const session = place.writer().prompt('word '.repeat(3000));
  session.attach({
    type: 'prompt_snapshot',
    systemPrompt: ['Be brief.'],
    tools: [{ name: 'Read', description: 'Reads a file.' }, { name: 'Write' }],
  });
  session
    .use('Read', { file_path: '/a.ts' }, 'a', { usage: usage(12_000, 12_000) })
    .reply({ usage: usage(24_000, 100) });
  place.save(session);
  const { base, conversationUsd } = (await place.summary()).totals;
  const typed = tokensOfText('word '.repeat(3000), 'claude-opus-4-8');
  expect(base.launchTokens).toBe(24_003 - typed);
  expect(base.costUsd).toBeCloseTo((12_000 * 0.5 + (12_003 - typed) * 6.25 + (24_003 - typed) * 0.5) / 1e6, 3);
  expect(conversationUsd).toBeCloseTo((typed * 6.75 + 100 * 6.25) / 1e6, 3);
  expect(Object.fromEntries(base.sources.map(({ name, uses }) => [name, uses]))).toEqual({
    'not itemised': undefined,
    'system prompt': undefined,
    'tool:Read': 1,
    'tool:Write': 0,
  });
});

describe("plugins' own calls", () => {
  const day = formatIsoDay(NOON);
  const setUp = () => {
    const place = testHome();
    place.save(place.started());
    return place;
  };

  it("reads remember's log wherever data_dir puts it, within the period", async () => {
    const place = setUp();
    place.write(join(place.home, '.remember/config.json'), '{"data_dir":"~/.remember/{slug}"}');
    const log = '\uFEFF09:00:00 [save] tokens: 9+1cache→3out ($0.25)\r\n15:00:00 [ndc] tokens: 8+0cache→2out\r\n';
    place.write(
      join(place.home, '.remember', place.project.replace(/[^a-zA-Z0-9]/g, '-'), `logs/memory-${day}.log`),
      log,
    );
    expect((await place.summary()).pluginCalls).toEqual([
      { name: 'remember', calls: 2, costUsd: 0.25, isPartial: true },
    ]);
    expect((await place.memtoll(['--since', day, '--until', `${day} 14:00`])).stdout).toContain(
      'remember (1 call, $0.25)',
    );
  });

  it("marks remember's calls as a floor only when an archive covers the period", async () => {
    const place = setUp();
    place.write('.remember/logs/logs-2026-06.tar.gz', '');
    expect((await place.json(['--since', day])).pluginCalls).toEqual([
      { name: 'remember', calls: null, costUsd: null, isPartial: true },
    ]);
    renameSync(
      join(place.project, '.remember/logs/logs-2026-06.tar.gz'),
      join(place.project, '.remember/logs/logs-2026-04.tar.gz'),
    );
    expect((await place.json(['--since', day])).pluginCalls).toEqual([]);
  });

  it("counts claude-mem's replies, and prices the input that its debug log gives", async () => {
    const place = setUp();
    const line = (text) => `[${day} 09:00:00.000] [INFO ] [SDK   ] [session-1] ${text}\n`;
    const write = (text) => place.write(join(place.home, `.claude-mem/logs/claude-mem-${day}.log`), text);
    write(line('← Response received (12 chars)').repeat(2));
    expect((await place.memtoll(['--all'])).stdout).toMatch(/claude-mem \(≥2 calls, cost\sunknown\)/);
    place.write(join(place.home, '.claude-mem/settings.json'), '{"CLAUDE_MEM_MODEL":"claude-haiku-4-5"}');
    write(line('Token usage captured {inputTokens=1000000, outputTokens=1, cacheCreation=0, cacheRead=1000000}'));
    expect((await place.summary()).pluginCalls).toEqual([
      { name: 'claude-mem', calls: 1, costUsd: 1.1, isPartial: true },
    ]);
  });

  it("takes claude-mem's observer sessions for memory in the summary, the status line and the library", async () => {
    const place = testHome();
    const cwd = join(place.home, '.claude-mem/observer-sessions');
    const path = place.save(place.started('one', 3, { cwd }));
    expect((await place.summary()).totals.memory.costShare).toBe(1);
    expect(await place.line('one', { cwd })).toContain('100% of cost');
    expect(summarizeSessions([readSession(path, place.env)]).totals.memory.costShare).toBe(1);
  });
});

it('fits a long history on one screen, with each plugin in one row', async () => {
  const place = testHome();
  const skills = Array.from({ length: 60 }, (_, at) => ({
    name: at < 40 ? `kit:task${at}` : `own${at}`,
    description: 'Checks a thing.',
  }));
  for (let at = 0; at < 30; at++) {
    const files = Array.from({ length: 12 }, (_, file) => ({
      path: `/work/project-${at % 7}/rules/${file}.md`,
      text: 'A rule.',
    }));
    const session = place
      .writer(`s${at}`, { at: NOON - at * DAY_MS, cwd: `/work/project-${at % 7}` })
      .launch(files)
      .skills(skills);
    session.title('A long title for a session').prompt('Go.').reply();
    session.expireCache().prompt('Go.').reply();
    place.save(session.requestInBackground(9).exit());
  }
  const lines = (await place.memtoll(['--all'])).stdout.split('\n');
  expect(lines.length).toBeLessThanOrEqual(40);
  expect(lines.filter((text) => text.includes('kit'))).toEqual([expect.stringMatching(/^kit:\* \(40 skills\)/)]);
  expect((await place.memtoll(['export', '--all'])).stdout.match(/"type":"plugin".*"name":"kit"/g)).toHaveLength(30);
});

it('names a next step that gives what it promised, and none once that is done', async () => {
  const place = createShop();
  work(place, 3, () => {});
  const { nextStep } = await place.summary();
  const { savedTokens, usdPerMonth } = await place.json(['trim']);
  expect(nextStep).toMatchObject({
    action: 'trim',
    source: place.claudeMd.path,
    savedTokens,
    savedUsd: expect.closeTo(usdPerMonth, 6),
  });
  expect((await place.memtoll(['--all'])).stdout).toContain('Next: "memtoll trim" shortens app/CLAUDE.md');
  await place.memtoll(['trim', ...APPLY]);
  expect((await place.summary()).nextStep).toBeNull();
});

it('sends the user to the audit only for an item that it has', async () => {
  const place = testHome();
  place.write('CLAUDE.md', 'Short.');
  work(place, 3, (session) => {
    for (let turn = 0; turn < 5; turn++)
      session.prompt('Go.').hook('UserPromptSubmit', 'nag.sh', place.claudeMd.text).reply();
  });
  const { nextStep } = await place.summary();
  const [first] = (await place.json(['audit'])).findings;
  expect(nextStep).toMatchObject({ action: 'audit', source: first.path, savedTokens: first.savedTokens });
});

it('says what the last cut saved, at the price that the later sessions paid for a token at launch', async () => {
  const place = createShop();
  work(place, 3, () => {});
  await place.memtoll(['trim', ...APPLY]);
  for (let at = 0; at < 3; at++) work(place, 1, () => {}, { id: `after${at}`, at: Date.now() + 1 });
  const { lastCut, sessions } = await place.summary();
  const [before, after] = ['s0', 'after00'].map((id) => sessions.find((session) => session.id === id).memory);
  const { costUsd, tokens } = sourceNamed({ memory: after }, 'CLAUDE.md');
  expect(lastCut).toMatchObject({ sessionsAfter: 3, savedTokens: before.launchTokens - after.launchTokens });
  expect(lastCut.savedUsd).toBeCloseTo((3 * lastCut.savedTokens * costUsd) / tokens, 9);
});
