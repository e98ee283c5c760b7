import { appendFileSync, existsSync, readFileSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { DAY_MS } from '../../src/system/time.js';
import { copies, filesUnder, NOON, RULES, refusingWrites, sourceNamed, testHome } from '../support/sessions.js';

function withHistory(count = 12) {
  const place = testHome();
  for (let at = 0; at < count; at++)
    place.save(place.started(`s${at}`, 2, { at: NOON + at * DAY_MS }).title('A title'));
  return { ...place, record: (id) => join(place.state, 'history', `${id}.json`) };
}
const deleteTranscripts = (place) => rmSync(join(place.claude, 'projects'), { recursive: true });
const deleteCache = (place) => rmSync(join(place.state, 'cache'), { recursive: true });

it('gives the same figures from transcripts, from the cache, and from history alone', async () => {
  const place = withHistory();
  const first = await place.summary();
  expect(first.totals.requests).toBe(24);
  expect(await place.summary()).toEqual(first);
  deleteTranscripts(place);
  expect(await place.summary()).toEqual(first);
  deleteCache(place);
  expect(await place.summary()).toEqual(first);
});

it('does not serve cached totals after a change of price, period or time zone, or a new copy of a request', async () => {
  const place = withHistory();
  const { totals } = await place.summary();
  expect((await place.json(['--since', '2026-06-10 12:00:06', '--until', '2026-06-11'])).totals.requests).toBe(3);
  expect((await place.json(['--all'], { env: { TZ: 'Pacific/Kiritimati' } })).days[0].day).toBe('2026-06-11');
  place.configure({ priceMultiplier: 2 });
  expect((await place.summary()).totals.costUsd).toBeCloseTo(totals.costUsd * 2, 9);
  place.write(join(place.claude, 'projects/elsewhere/copy.jsonl'), place.read(join(place.transcripts, 's3.jsonl')));
  expect((await place.summary()).totals.requests).toBe(24);
});

it('totals extensions the same whether or not a report names them', async () => {
  const place = testHome();
  const session = place.started().attach({ type: 'skill_listing', content: '- ship: Ships it.\n- lint: Lints it.' });
  session.prompt('Go on').reply();
  place.save(session);
  const { stdout } = await place.memtoll(['--all', '--by', 'day', '--format', 'csv']);
  const [header, row] = stdout.split(/\r?\n/).map((line) => line.split(','));
  const { carriedTokens, costUsd, sources } = (await place.summary()).totals.extensions;
  expect(sources.map(({ name }) => name)).toEqual(['skill:(list heading)', 'skill:ship', 'skill:lint']);
  expect(Number(row[header.indexOf('extensionCarriedTokens')])).toBe(carriedTokens);
  expect(Number(row[header.indexOf('extensionCostUsd')])).toBeCloseTo(costUsd, 6);
});

it('keeps the cached totals of forks current', async () => {
  const place = withHistory(6);
  for (let at = 0; at < 6; at++)
    place.write(join(place.transcripts, `fork${at}.jsonl`), place.read(join(place.transcripts, `s${at}.jsonl`)));
  const first = await place.summary();
  expect([first.totals.requests, await place.summary()]).toEqual([12, first]);
  appendFileSync(join(place.transcripts, 'fork0.jsonl'), place.started('fork0').take());
  expect((await place.summary()).totals.requests).toBe(13);
});

it("keeps a subagent's figures when only its file is deleted", async () => {
  const place = withHistory(1);
  const path = place.save(place.started('s0', 3, { agentId: 'x' }));
  await place.summary();
  rmSync(path);
  expect((await place.summary()).totals.requests).toBe(5);
});

it('stores no text, in files that only the user can read', async () => {
  const place = testHome();
  const session = place
    .started()
    .prompt('PRIVATE prompt')
    .hook('UserPromptSubmit', 'node recall.js PRIVATE', 'PRIVATE hook');
  session
    .use('Read', { file_path: join(place.memory, 'a.md') }, 'PRIVATE note')
    .reply({ calls: [{ name: 'Bash', input: { command: 'rg PRIVATE' } }] });
  place.save(session);
  await place.kit(
    'instructions-loaded',
    place.statusInput('one', { file_path: place.write('CLAUDE.md', 'PRIVATE rule') }),
  );
  await Promise.all([place.summary(), place.line()]);
  expect(filesUnder(place.state).length).toBeGreaterThan(3);
  for (const path of filesUnder(place.state)) {
    expect(readFileSync(path, 'latin1')).not.toMatch(
      /PRIVATE (?:prompt|hook|note|rule)|(?:js|rg) PRIVATE|through queue/,
    );
    expect(statSync(path).mode & 0o077).toBe(0);
  }
});

it('rebuilds every torn state file', async () => {
  const place = withHistory();
  const clean = [await place.summary(), await place.line('s0')];
  for (const path of filesUnder(place.state)) truncateSync(path, Math.floor(statSync(path).size / 2));
  expect([await place.summary(), await place.line('s0')]).toEqual(clean);
  truncateSync(place.record('s1'), 10);
  await place.summary();
  deleteTranscripts(place);
  deleteCache(place);
  expect(await place.summary()).toEqual(clean[0]);
});

it.each(['EROFS', 'ENOSPC'])('still gives figures when every write fails with %s', async (code) => {
  const place = withHistory(2);
  const refusing = refusingWrites(place, code);
  const { totals, warnings } = await place.json(['--all'], refusing);
  expect(totals.requests).toBe(4);
  expect(warnings.join()).toContain(code);
  expect(await place.line('s0', {}, refusing.env)).toBe(await place.line('s0'));
  expect(await place.kit('session-start', place.statusInput(), refusing)).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: '',
  });
});

it('leaves a record from a newer format alone, and says so', async () => {
  const place = withHistory(1);
  place.write(place.record('s0'), '{"format":99}');
  const { totals, warnings } = await place.summary();
  expect([totals.requests, place.read(place.record('s0'))]).toEqual([2, '{"format":99}']);
  expect(warnings.join()).toContain('newer memtoll');
});

it('archives a session in the background when it ends', async () => {
  const place = withHistory(1);
  await place.kit('session-end', place.statusInput('s0'));
  await vi.waitUntil(() => existsSync(place.record('s0')), { timeout: 60_000 });
  deleteTranscripts(place);
  expect((await place.summary()).totals.requests).toBe(2);
});

it('prunes an old hook log once it is archived, and can still recompute from it', async () => {
  const place = testHome();
  await place.kit('instructions-loaded', place.statusInput('one', { file_path: place.write('CLAUDE.md', RULES) }));
  const session = place.writer().prompt('Hi.');
  session.reply();
  place.save(session);
  const log = join(place.state, 'events/one.jsonl');
  utimesSync(log, 1, 1);
  await place.summary();
  expect(existsSync(log)).toBe(false);
  session.prompt('More.').reply();
  place.save(session);
  expect(sourceNamed((await place.summary()).totals, 'CLAUDE.md')).toMatchObject({
    evidence: 'hook',
    copies: copies(1, 1),
  });
});

it("does not serve cached totals after a change of one model's price", async () => {
  const place = withHistory(2);
  const readCost = async (price) => {
    place.configure({ prices: { 'claude-opus-4-8': { input: price, output: price } } });
    return (await place.summary()).totals.costUsd;
  };
  const [cheap, dear] = [await readCost(1), await readCost(3)];
  expect(dear).toBeCloseTo(cheap * 3, 9);
});
