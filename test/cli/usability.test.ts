import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import stringWidth from 'string-width';
import { expect, it } from 'vitest';
import { BIN, ROOT } from '../support/home.js';
import { filesUnder, RULES, testHome } from '../support/sessions.js';

it('has help with an example, and a section in the manual, for every command', async () => {
  const place = testHome();
  const listed = (await place.memtoll(['--help'])).stdout.match(/(?<=^ {2})[a-z]+(?= )/gm);
  const commands = listed.filter((name) => !['help', 'memtoll'].includes(name));
  expect(commands).toContain('summary');
  const manual = readFileSync(join(ROOT, 'docs/commands.md'), 'utf8');
  for (const name of commands) {
    const { stdout } = await place.memtoll([name, '--help']);
    expect(stdout).toContain(`Example:\n  memtoll ${name}`);
    expect(manual).toContain(`memtoll ${name}`);
  }
});

it.each([
  [['sumary'], 'Did you mean summary?'],
  [['--sinse', '7d'], 'Did you mean --since?'],
  [['session', 'zz'], 'No session with requests starts with "zz"'],
  [['scan', 'nowhere'], 'is not a folder'],
  [['undo'], 'no split or trim to undo'],
  [['split', '1'], 'memtoll audit'],
])('answers %j with the cause', async (args, cause) => {
  expect(await testHome().memtoll(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});

it('shows a labelled sample to a person with no history, and never to a script', async () => {
  const place = testHome();
  expect((await place.memtoll([])).stdout).toMatch(/No Claude Code history.*SAMPLE.*Memory was ~\d+%/s);
  expect(await place.json([])).toMatchObject({ schema: 1, sessions: [] });
  place.save(place.started());
  expect((await place.memtoll([])).stdout).toContain('--all');
});

it('names a wrong config key, and reads a config with a BOM', async () => {
  const place = testHome();
  place.write('.memtoll.json', '\uFEFF{\r\n"check":{"budget":1}}');
  expect(await place.memtoll(['check'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('unknown key "check.budget"'),
  });
  expect(JSON.parse((await place.memtoll(['config', '--schema'])).stdout).properties.budgetTokens.type).toBe('integer');
});

it('fits 80 columns with wide characters, and keeps titles and paths as text in every format', async () => {
  const place = testHome();
  const cwd = join(place.root, `プロジェクト${'長'.repeat(40)}🙂`);
  const session = place
    .writer('one', { cwd })
    .title('=cmd|\x1b[2J<b>[x](y)\n日本語'.repeat(5))
    .launch([{ path: `${cwd}/\x1b]0;x\x07.md`, text: RULES }])
    .prompt('Go.');
  session.reply();
  place.save(session);
  const output = async (...args) => (await place.memtoll(args)).stdout;
  for (const text of await Promise.all([
    output('--all'),
    output('session'),
    ...['source', 'project', 'day'].map((by) => output('--all', '--by', by, '--costs')),
  ])) {
    expect(text).not.toContain('\x1b');
    expect(Math.max(...text.split('\n').map((row) => stringWidth(row)))).toBeLessThanOrEqual(80);
  }
  expect(await output('--all', '--format', 'csv')).toContain(",'=cmd|");
  expect(await output('--all', '--format', 'markdown')).toContain('\\=cmd\\|\uFFFD\\[2J&lt;b&gt;\\[x\\](y)');
  for (const format of ['table', 'json', 'csv', 'html'])
    expect(await output('--all', '--redact', '--format', format)).not.toMatch(/長|cmd/);
});

it('ends quietly on a closed pipe and on Ctrl-C', async () => {
  const place = testHome();
  const piped = place.spawnMemtoll(['--demo', '--all', '--json']);
  piped.stdout.destroy();
  expect(await piped).toMatchObject({ exitCode: 0, stderr: '' });
  const asking = place.spawnMemtoll(['install'], { input: undefined, stdin: 'pipe' });
  await once(asking.stderr, 'data');
  asking.kill('SIGINT');
  expect([(await asking).stderr, filesUnder(place.root)]).toEqual(['Install? [y/N] ', []]);
});

it('gives all of a long output to a slow reader', async () => {
  const place = testHome();
  const slowly = `"${process.execPath}" "${BIN}" --demo --all --json | { sleep 1; cat; }`;
  const { stdout } = await execa('sh', ['-c', slowly], place.options());
  expect(stdout.length).toBeGreaterThan(200_000);
  expect(JSON.parse(stdout).totals.requests).toBeGreaterThan(0);
});

it.runIf(existsSync('/dev/full'))('says so when its output does not fit on the disk', async () => {
  const command = `"${process.execPath}" "${BIN}" config > /dev/full`;
  const { stderr, exitCode } = await execa('sh', ['-c', command], testHome().options());
  expect(stderr).toContain('the disk has room');
  expect(exitCode).toBe(2);
});

it.runIf(process.platform === 'linux')('opens the report in the browser', async () => {
  const place = testHome();
  const browser = place.write('browser.sh', '#!/bin/sh\nprintf %s "$1" > "$HOME/opened"\n');
  chmodSync(browser, 0o755);
  const { stderr } = await place.spawnMemtoll(['--demo', '--open'], { env: { BROWSER: browser } });
  const report = join(place.state, 'reports/memtoll-report.html');
  expect(stderr).toBe(`Wrote ${report}`);
  await expect.poll(() => place.read(join(place.home, 'opened')), { timeout: 10_000 }).toBe(report);
});
