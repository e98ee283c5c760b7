import { existsSync, linkSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createReleasedHome } from '../release/released-home.js';
import { filesUnder, testHome } from '../support/sessions.js';
import { editSettings, install, readSettings, runLine, uninstall } from './steps.js';

describe("a command of the user's that runs our script", () => {
  const EXTENSIONS = [
    (ours) => `${ours}; echo mine`,
    (ours) => `echo mine; ${ours}`,
    (ours) => `(${ours}) | sed s/^/mine/`,
    (ours) => ours.replace('PATH=', 'MINE=1 PATH='),
    (ours) => ours.replace(/true$/, 'echo mine'),
    (ours) => `mine | node ~/.claude/memtoll/memtoll-kit/${/[\w-]+\.cjs/.exec(ours)[0]}`,
  ];

  it.each(EXTENSIONS)('survives install and uninstall, and is not doubled (%#)', async (extend) => {
    const place = testHome();
    await install(place);
    editSettings(place, ({ statusLine, hooks }) => {
      for (const entry of [statusLine, hooks.SessionEnd[0].hooks[0]]) entry.command = extend(entry.command);
    });
    const edited = readSettings(place);
    expect((await install(place)).stdout).toContain('Kept, as commands of your own');
    expect(readSettings(place)).toEqual(edited);
    await uninstall(place, '--purge');
    expect(readSettings(place)).toEqual({
      statusLine: edited.statusLine,
      hooks: { SessionEnd: edited.hooks.SessionEnd },
    });
  });

  it('keeps its scripts until the user takes memtoll out of it', async () => {
    const place = testHome();
    await install(place);
    editSettings(place, ({ statusLine }) => (statusLine.command += '; echo mine'));
    await uninstall(place);
    expect((await runLine(place)).stdout).toBe('mem ?\nmine');
    editSettings(place, ({ statusLine }) => (statusLine.command = 'echo mine'));
    await uninstall(place);
    expect(existsSync(join(place.state, 'memtoll-kit'))).toBe(false);
  });
});

describe('a shared MEMTOLL_HOME', () => {
  const FOREIGN = [
    'config.json',
    'exact-counts.json',
    'cache/old.db',
    'cache/spans.json',
    'cache/session-abcdefghij.json',
    'backups/.claude.json.backup.1767000000000',
    'backups/settings.json',
    'installs/tool.json',
    'history/diary.json',
    'events/calendar.jsonl',
    'splits/2024/notes.md',
    'memtoll-kit/my-script.cjs',
  ];

  it.each(['data', '.claude'])('~/%s holds exactly what it held before, after --purge', async (name) => {
    const place = testHome();
    const folder = join(place.home, name);
    place.env.MEMTOLL_HOME = folder;
    place.write(place.settingsPath, '{}');
    place.save(place.started());
    const foreign = FOREIGN.map((path) => place.write(join(folder, path), '{}'));
    const before = filesUnder(folder);
    await install(place);
    await place.summary();
    await runLine(place, { input: JSON.stringify(place.statusInput()) });
    await uninstall(place);
    expect(foreign.filter((path) => !existsSync(path))).toEqual([]);
    await uninstall(place, '--purge');
    expect(filesUnder(folder)).toEqual(before);
  });
});

it('purges everything that the release left, after an upgrade too', async () => {
  const place = createReleasedHome();
  await install(place);
  await uninstall(place, '--purge');
  expect(existsSync(place.state)).toBe(false);
  place.remove();
});

it.each([
  ['hard link', linkSync],
  ['symbolic link', symlinkSync],
])('keeps a %s into dotfiles, also to a file that install made', async (_, link) => {
  const place = testHome();
  const kept = join(place.home, 'dotfiles/settings.json');
  await install(place);
  mkdirSync(join(kept, '..'));
  renameSync(place.settingsPath, kept);
  link(kept, place.settingsPath);
  await uninstall(place);
  expect([place.read(kept), place.read(place.settingsPath)]).toEqual(['{}\n', '{}\n']);
  await install(place);
  expect(readSettings(place, kept).statusLine).toBeDefined();
});

it.each([
  ['many lines', 2],
  ['one line', 0],
])('shows no secret and no env value in the diff of settings on %s', async (_, indent) => {
  const place = testHome();
  const key = `sk-ant-api03-${'aB3dE5gH7j'.repeat(9)}abcAA`;
  const env = { TOKEN: 'plain words "here"', SHARED: 'reused-in-command', PIN: 90817263, SHORT: 'hunter2' };
  const statusLine = { type: 'command', command: `usage --key ${key} --for reused-in-command` };
  const hooks = { SessionEnd: [{ hooks: [{ type: 'http', headers: { Authorization: 'Bearer opensesame' } }] }] };
  const original = `\uFEFF${JSON.stringify({ hooks, statusLine, env }, null, indent)}`;
  place.write(place.settingsPath, original);
  for (const step of [install, uninstall]) {
    const { stdout } = await step(place);
    expect(stdout).toContain('usage --key [secret]');
    expect(stdout).not.toMatch(/aB3dE5|plain words|reused-in|90817263|hunter2|opensesame/);
  }
  expect(place.read(place.settingsPath)).toBe(original);
});
