import { appendFileSync, chmodSync, existsSync, mkdirSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect, it, vi } from 'vitest';
import { applyInstall } from '../../install/apply.js';
import { planInstall } from '../../install/plan.js';
import { locate } from '../../src/system/locations.js';
import { DAY_MS } from '../../src/system/time.js';
import { ROOT } from '../support/home.js';
import { filesUnder, testHome } from '../support/sessions.js';
import { install, listProblems, readSettings, runLine, uninstall } from './steps.js';

const THEIRS =
  '{\n\t"model":   "opus",\n\t"statusLine": { "type": "command", "command": "cat | wc -c", "padding": 1 },\n\t"hooks": {\n\t\t"SessionStart": [{ "hooks": [{ "type": "command", "command": "echo hi" }] }]\n\t}\n}';
const withTheirLine = (place, command) =>
  place.write(place.settingsPath, JSON.stringify({ statusLine: { type: 'command', command } }));

it.each([
  ['tabs and odd spacing', THEIRS],
  ['a BOM and CRLF', `\uFEFF${THEIRS.replaceAll('\n', '\r\n')}\r\n`],
  ['one line', JSON.stringify(JSON.parse(THEIRS))],
])('keeps all of a file with %s, doubles nothing, and restores it byte for byte', async (_, original) => {
  const place = testHome();
  place.write(place.settingsPath, original);
  expect((await install(place)).stdout).toMatch(/^\+.*memtoll-kit/m);
  const installed = place.read(place.settingsPath);
  const { model, hooks, statusLine } = readSettings(place);
  expect([model, hooks.SessionStart[0].hooks[0].command, statusLine.padding]).toEqual(['opus', 'echo hi', 1]);
  expect(installed.includes('\r\n') ? installed.replaceAll('\r\n', '') : '').not.toContain('\n');
  expect((await runLine(place)).stdout).toMatch(/^\s*7\nmem \?$/);
  expect((await install(place)).stdout).toContain('Nothing to change');
  expect(place.read(place.settingsPath)).toBe(installed);
  expect(filesUnder(join(place.state, 'backups')).map(place.read)).toEqual([original]);
  await uninstall(place);
  expect(place.read(place.settingsPath)).toBe(original);
});

it('makes only PostToolUse async, gives it a matcher, and hooks no compaction event', async () => {
  const place = testHome();
  await install(place);
  const shape = Object.entries(readSettings(place).hooks).map(([event, [group]]) => [
    event,
    group.hooks[0].async,
    group.matcher !== undefined,
  ]);
  expect(shape).toEqual([
    ['SessionStart', undefined, false],
    ['InstructionsLoaded', undefined, false],
    ['PostToolUse', true, true],
    ['SessionEnd', undefined, false],
  ]);
  await uninstall(place);
  expect(existsSync(place.settingsPath)).toBe(false);
});

it('removes only its own entries from a file that was edited since', async () => {
  const place = testHome();
  place.write(place.settingsPath, THEIRS);
  await install(place);
  place.write(place.settingsPath, place.read(place.settingsPath).replace('"opus"', '"sonnet"'));
  await uninstall(place);
  expect(place.read(place.settingsPath)).toBe(THEIRS.replace('"opus"', '"sonnet"'));
});

it('keeps a symlink and the mode', async () => {
  const place = testHome();
  const target = place.write(join(place.home, 'dotfiles/settings.json'), THEIRS);
  chmodSync(target, 0o640);
  mkdirSync(place.claude);
  symlinkSync(target, place.settingsPath);
  await install(place);
  expect([
    readlinkSync(place.settingsPath),
    statSync(target).mode & 0o777,
    place.read(target).includes('memtoll-kit'),
  ]).toEqual([target, 0o640, true]);
});

it.each([
  ['{\n  "a": 1,\n}', 'line 3, column 1'],
  ['[]', 'line 1, column 1'],
  ['{\n  "hooks": []\n}', 'line 2, column 3'],
  [`{"a":${'['.repeat(600)}${']'.repeat(600)}}`, 'nest deeper than the limit'],
])('leaves invalid settings untouched (%#)', async (text, cause) => {
  const place = testHome();
  place.write(place.settingsPath, text);
  expect(await install(place)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  expect(filesUnder(place.home).map(place.read)).toEqual([text]);
});

it('writes nothing on a dry run, a "no" or no answer', async () => {
  const place = testHome();
  const codes = [
    await install(place, '--dry-run'),
    await place.memtoll(['install'], { input: 'n\n' }),
    await place.memtoll(['install']),
  ].map(({ exitCode }) => exitCode);
  expect([codes, filesUnder(place.root)]).toEqual([[0, 0, 2], []]);
});

it('honours CLAUDE_CONFIG_DIR and --scope, and keeps a wider status line running', async () => {
  const place = testHome();
  await place.memtoll(['install'], { input: 'y\n', env: { CLAUDE_CONFIG_DIR: join(place.root, 'other') } });
  expect([existsSync(join(place.root, 'other/settings.json')), existsSync(place.claude)]).toEqual([true, false]);
  withTheirLine(place, 'echo theirs');
  await install(place, '--scope', 'local');
  const { command } = readSettings(place, '.claude/settings.local.json').statusLine;
  expect((await execa('sh', ['-c', command], place.options())).stdout).toBe('theirs\nmem ?');
});

it('upgrades the scripts in place, and keeps history unless purged', async () => {
  const place = testHome();
  place.save(place.started());
  await install(place);
  await place.summary();
  place.write(join(place.state, 'memtoll-kit/statusline.cjs'), 'console.log("old")');
  await install(place);
  expect((await runLine(place)).stdout).toBe('mem ?');
  await uninstall(place);
  expect(filesUnder(join(place.state, 'history'))).toHaveLength(1);
  await uninstall(place, '--purge');
  expect(existsSync(place.state)).toBe(false);
});

it('adds its line below one that fails or hangs, and leaves nothing running', async () => {
  const place = testHome();
  withTheirLine(place, 'echo oops; exit 3');
  await install(place);
  expect(await runLine(place)).toMatchObject({ exitCode: 0, stdout: 'oops\nmem ?' });
  withTheirLine(place, 'echo $$ > pid; echo early; while :; do sleep 1; done');
  place.configure({ previousStatusLineTimeoutMs: 1500 });
  await install(place);
  expect((await runLine(place)).stdout).toBe('early\nmem ?');
  const stateOfTheirs = () =>
    execaSync('ps', ['-o', 'stat=', '-p', place.read('pid').trim()], { reject: false }).stdout;
  await vi.waitFor(() => expect(stateOfTheirs()).toMatch(/^Z?s?$/), { timeout: 30_000 });
});

it('runs from a home with a space, a dollar and quotes, with no node on the PATH', async () => {
  const place = testHome({ name: `a b $HOME 'x" \`id\`` });
  await install(place);
  expect((await runLine(place, { env: { PATH: '/nowhere' } })).stdout).toBe('mem ?');
  expect(await place.memtoll(['doctor'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('All is well.'),
  });
});

describe('doctor', () => {
  it('names a removed Node, while the commands fail silently', async () => {
    const place = testHome();
    await install(place);
    place.write(join(place.state, 'memtoll-kit/node-folder'), '/removed\n');
    expect((await runLine(place)).stdout).toBe('mem ?');
    const env = { PATH: '/nowhere' };
    expect(await runLine(place, { env })).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
    expect(await listProblems(place, { env })).toContain('Node was not found');
  });

  it('names disabled hooks, a status line that hides ours, and unreadable records', async () => {
    const place = testHome();
    expect(await listProblems(place)).toContain('not installed');
    await install(place);
    place.write('.claude/settings.json', '{"disableAllHooks":true,"statusLine":{"type":"command","command":"date"}}');
    appendFileSync(place.save(place.started('one', 1, { at: Date.now() })), 'torn\n');
    expect(await listProblems(place)).toMatch(/disableAllHooks.*hides memtoll's.*1 unreadable transcript line/s);
  });

  it('checks only the last 30 days, also when it must open an older record to learn its date', async () => {
    const place = testHome();
    const old = place.save(place.started('old', 1, { at: Date.now() - 40 * DAY_MS }));
    appendFileSync(old, 'torn\n');
    place.save(place.started('new', 1, { at: Date.now() }));
    await place.summary();
    rmSync(old);
    const { checks } = await place.json(['doctor']);
    expect(checks.find(({ subject }) => subject === 'Records').detail).toBe('1 session readable (last 30 days)');
  });
});

it('writes nothing over settings that changed after the diff was shown', () => {
  const place = testHome();
  const where = locate(place.env);
  const plan = planInstall(where, 'user', place.project);
  place.write(place.settingsPath, THEIRS);
  expect(() => applyInstall(where, plan, join(ROOT, 'dist/kit'))).toThrow('changed while memtoll was waiting');
  expect(place.read(place.settingsPath)).toBe(THEIRS);
});
