import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isMemory, KINDS } from '../../src/memory/source-kinds.js';
import { formatPercent, formatTokensShort } from '../../src/system/format-numbers.js';
import { MINUTE_MS } from '../../src/system/time.js';
import { tokensOfText } from '../../src/tokens/estimate.js';
import { copies, RULES, sourceNamed, testHome, usage } from '../support/sessions.js';

const totalsAfter = async (place, ...sessions) => {
  sessions.forEach(place.save);
  return (await place.summary()).totals;
};

describe('requests', () => {
  it('counts three rows of one message as one request with the largest usage, across two reads too', async () => {
    const place = testHome();
    const session = place.started('one', 0).prompt('Hi.');
    const row = (output_tokens) => {
      session.reply({ id: 'msg_a', usage: usage(0, 20_000, { output_tokens }) });
      delete session.rows.at(-1).requestId;
    };
    row(9);
    row(9);
    place.save(session);
    await place.line();
    row(159);
    const totals = await totalsAfter(place, session);
    expect([totals.requests, totals.usage.output]).toEqual([1, 159]);
    expect(await place.line()).toContain(`${formatPercent(totals.memory.costShare)} of cost`);
  });

  it("counts a parent's messages once when a subagent's file replays them", async () => {
    const place = testHome();
    const [main, agent] = [place.started('one', 0), place.writer('one', { agentId: 'x' })];
    for (const id of ['A', 'B']) main.prompt('Go.').reply({ id, usage: usage(0, 100, { output_tokens: 1 }) });
    for (const id of ['A', 'B', 'C']) agent.prompt('Go.').reply({ id, usage: usage(0, 100, { output_tokens: 1 }) });
    expect(await totalsAfter(place, main, agent)).toMatchObject({ requests: 3, usage: { cacheWrite: 300, output: 3 } });
  });

  it('prices an advisor at its own model, and does not take the summed top level for the prompt', async () => {
    const place = testHome();
    const session = place.started('one', 0).prompt('Hi.');
    const iterations = [
      { type: 'message', input_tokens: 0, cache_creation_input_tokens: 20_000, output_tokens: 0 },
      { type: 'advisor_message', model: 'claude-haiku-4-5', input_tokens: 1_000_000, output_tokens: 0 },
      { type: 'message', input_tokens: 0, cache_read_input_tokens: 20_000, output_tokens: 0 },
    ];
    session.reply({ usage: usage(20_000, 20_000, { input_tokens: 0, output_tokens: 0, iterations }) });
    const first = await totalsAfter(place, session);
    expect(first.costUsd).toBeCloseTo(1 + 0.125 + 0.01, 9);
    session.prompt('More.').reply({ usage: usage(20_000, 50) });
    expect(sourceNamed(await totalsAfter(place, session), 'CLAUDE.md').copies).toEqual(copies(1, 1));
  });

  it('prices 2M one-hour cache writes on Sonnet 4.6 at $12.00', async () => {
    const place = testHome();
    const session = place.writer('one', { model: 'claude-sonnet-4-6' }).prompt('Hi.');
    session.reply({
      usage: usage(0, 2e6, { input_tokens: 0, output_tokens: 0, cache_creation: { ephemeral_1h_input_tokens: 2e6 } }),
    });
    expect((await totalsAfter(place, session)).costUsd).toBeCloseTo(12, 9);
  });

  it('shows the tokens of an unknown model without a cost, and ignores synthetic rows', async () => {
    const place = testHome();
    const unknown = place.started('new', 1, { model: 'claude-new-9' });
    unknown.reply({ model: '<synthetic>' });
    place.save(unknown);
    place.save(place.started('known'));
    const { totals, sessions, warnings } = await place.summary();
    expect(sessions.find(({ id }) => id === 'new')).toMatchObject({
      requests: 1,
      costUsd: null,
      memory: { costUsd: null, costShare: null, carriedTokens: expect.any(Number) },
    });
    expect(totals).toMatchObject({ requests: 2, isCostPartial: true });
    expect(warnings.join()).toContain('No price for claude-new-9');
  });

  it('gives a fork its own requests and the memory that it inherited', async () => {
    const place = testHome();
    const parent = place.started('parent', 2);
    const copied = readFileSync(place.save(parent), 'utf8');
    parent.wait(60_000).prompt('Forked.').reply();
    place.write(join(place.transcripts, 'fork.jsonl'), (copied + parent.take()).replaceAll('"parent"', '"fork"'));
    const { sessions } = await place.summary();
    expect(Object.fromEntries(sessions.map((each) => [each.id, sourceNamed(each, 'CLAUDE.md').copies]))).toEqual({
      parent: copies(1, 1),
      fork: copies(1, 0),
    });
  });

  it('counts each request of a session that crosses local midnight on its own day', async () => {
    const place = testHome();
    const session = place.started('one', 2, { at: Date.UTC(2026, 5, 10, 14, 50) });
    session
      .wait(20 * MINUTE_MS)
      .prompt('Late.')
      .reply();
    place.save(session);
    const tokyo = { env: { TZ: 'Asia/Tokyo' } };
    expect((await place.json(['--all'], tokyo)).days.map(({ day, requests }) => [day, requests])).toEqual([
      ['2026-06-10', 2],
      ['2026-06-11', 1],
    ]);
    expect((await place.json(['--since', '2026-06-11'], tokyo)).totals.requests).toBe(1);
  });

  it('tells apart two projects that share a folder name', async () => {
    const place = testHome();
    for (const [id, cwd] of [
      ['a', '/w/a-b'],
      ['b', '/w/a/b'],
    ])
      place.save(place.started(id, 1, { cwd }));
    expect((await place.summary()).projects.map(({ project }) => project).sort()).toEqual(['/w/a-b', '/w/a/b']);
    expect((await place.summary('--project', '/w/a/b')).sessions.map(({ id }) => id)).toEqual(['b']);
  });
});

describe('copies', () => {
  it('bills a cache miss as it happened, and does not blame memory', async () => {
    const place = testHome();
    const session = place.started('one', 0);
    for (const [read, written] of [
      [20_000, 40_000],
      [60_000, 500],
      [29_000, 600_000],
    ])
      session.prompt('Go.').reply({ usage: usage(read, written) });
    const source = sourceNamed(await totalsAfter(place, session), 'CLAUDE.md');
    expect(source.copies).toEqual(copies(1, 2));
    const { rebuilds } = await place.json(['session', 'on']);
    expect(rebuilds).toMatchObject([{ request: 3, cause: 'unknown', writtenTokens: 600_000 }]);
    expect(rebuilds[0].memoryTokens).toBeLessThan(source.tokens + 200);
  });

  it('charges only the names of memory tools that are never looked up', async () => {
    const place = testHome();
    const names = Array.from({ length: 9 }, (_, n) => `mcp__memory__tool_${n}`);
    const session = place
      .writer()
      .toolNames([...names, 'mcp__github__search'])
      .prompt('Hi.');
    session.reply();
    expect((await totalsAfter(place, session)).memory.sources).toMatchObject([
      { name: 'mcp:memory', tokens: tokensOfText(`${names.join('\n')}\n`, 'claude-opus-4-8') },
    ]);
  });

  it('counts 1+2+3 copies of hook text sent on three prompts, and names the repeat', async () => {
    const place = testHome();
    const session = place.writer();
    for (let turn = 0; turn < 3; turn++)
      session.prompt('Go.').hook('UserPromptSubmit', 'node /private/recall.js --key secret', RULES).reply();
    expect((await totalsAfter(place, session)).memory.sources).toMatchObject([
      { name: 'hook:UserPromptSubmit recall.js', copies: copies(3, 3) },
    ]);
    expect((await place.memtoll(['session'], { env: { COLUMNS: '140' } })).stdout).toContain('3 times (2 repeats)');
  });

  it('keeps the count exact when a hook speaks on hundreds of prompts', async () => {
    const place = testHome();
    const session = place.writer();
    for (let turn = 0; turn < 400; turn++)
      session.prompt('Go.').hook('UserPromptSubmit', 'recall', `Fact ${turn}.`).reply();
    expect(sourceNamed(await totalsAfter(place, session), 'recall').copies).toEqual(copies((400 * 399) / 2, 400));
  });

  it('drops memory from the current size at a compaction, and keeps its past cost', async () => {
    const place = testHome();
    const session = place
      .started()
      .prompt('Read.')
      .use('Read', { file_path: join(place.memory, 'big.md') }, RULES.repeat(5));
    session.reply();
    const before = await totalsAfter(place, session);
    await totalsAfter(place, session.compact());
    const stale = { context_window: { current_usage: usage(90_000, 0) } };
    expect(await place.line('one', stale)).toContain(`mem ~${formatTokensShort(before.memory.launchTokens)} `);
    expect((await place.summary()).totals.memory).toEqual(before.memory);
  });

  it('leaves a rewound branch out of later prompts', async () => {
    const place = testHome();
    const session = place.started();
    const branchPoint = session.lastRowId;
    session
      .prompt('Read.')
      .use('Read', { file_path: join(place.memory, 'a.md') }, RULES)
      .reply();
    session.lastRowId = branchPoint;
    session.prompt('Instead.').reply();
    expect(sourceNamed(await totalsAfter(place, session), 'a.md').copies).toEqual(copies(0, 1));
  });

  it('finds all nine kinds', async () => {
    const place = testHome();
    const session = place.writer().launch([place.claudeMd, { path: join(place.memory, 'MEMORY.md'), text: '- index' }]);
    session.hook('SessionStart', 'recall', 'Hello.').toolNames(['mcp__mem0__search']).prompt('Go.');
    session
      .use('Read', { file_path: join(place.project, 'src/a.ts') }, 'code')
      .lazyFile({ path: join(place.project, 'src/CLAUDE.md'), text: 'Nested.' });
    session
      .use('Bash', { command: `cat "${place.memory}/a.md"` }, 'Topic.')
      .use('Bash', { command: 'rg deploy' }, 'docs/release.md:3:deploy\nsrc/a.ts:1:deploy');
    session.use('Write', { file_path: join(place.memory, 'b.md'), content: RULES }, 'Saved.').reply();
    const { sources } = (await totalsAfter(place, session)).memory;
    expect(sources.map(({ kind }) => kind).sort()).toEqual(KINDS.filter((kind) => isMemory({ kind })).sort());
    expect(sources.find(({ kind }) => kind === 'saving').tokens).toBeGreaterThan(1500);
  });

  it('never shows zero for a client that records no launch memory', async () => {
    const place = testHome();
    const session = place.writer('one', { client: '2.0.77' }).prompt('Hi.');
    session.reply();
    expect((await totalsAfter(place, session)).memory).toMatchObject({
      launchTokens: null,
      carriedTokens: null,
      costUsd: null,
      costShare: null,
    });
    expect((await place.memtoll(['--all', '--explain'])).stdout).toContain('not recorded by this client');
    expect(await place.line()).toMatch(/^mem \?/);
  });

  it("estimates an old session from today's disk once, and never reprices it", async () => {
    const place = testHome();
    place.write('CLAUDE.md', RULES);
    const session = place.writer('one', { client: '2.0.77' }).prompt('Hi.');
    session.reply();
    const source = sourceNamed(await totalsAfter(place, session), 'CLAUDE.md');
    expect(source.evidence).toBe('disk');
    place.write('CLAUDE.md', 'Short.');
    expect(sourceNamed((await place.summary()).totals, 'CLAUDE.md')).toEqual(source);
  });

  it('takes launch memory and the index from the hook log when the transcript has none, however often it was logged', async () => {
    const place = testHome();
    const file_path = place.write('CLAUDE.md', RULES);
    place.write(join(place.memory, 'MEMORY.md'), '- one\n');
    await place.kit('session-start', place.statusInput('one', { source: 'startup' }));
    for (let time = 0; time < 3; time++)
      await place.kit('instructions-loaded', place.statusInput('one', { file_path }));
    const session = place.writer('one', { at: Date.now() });
    for (let turn = 0; turn < 2; turn++) session.prompt('Hi.').reply();
    const totals = await totalsAfter(place, session);
    for (const name of ['CLAUDE.md', 'MEMORY.md'])
      expect(sourceNamed(totals, name)).toMatchObject({ evidence: 'hook', copies: copies(1, 1) });
  });

  it.each([
    ['uncached', () => usage(0, 0, { input_tokens: 9000 }), 80_000],
    ['behind a stable breakpoint', (turn) => (turn === 0 ? usage(0, 9000) : usage(9000, 0)), 10_300],
    ['rewritten by every request', () => usage(0, 9000), 100_000],
  ])('bills 2,000 tokens over 40 requests %s as the published base tokens', async (_, usageAt, baseTokens) => {
    const place = testHome();
    const session = place.started('one', 0);
    for (let turn = 0; turn < 40; turn++) session.prompt('Go.').reply({ usage: usageAt(turn) });
    const { costUsd, tokens } = sourceNamed(await totalsAfter(place, session), 'CLAUDE.md');
    expect((costUsd / (5 / 1e6)) * (2000 / tokens)).toBeCloseTo(baseTokens, 4);
  });
});
