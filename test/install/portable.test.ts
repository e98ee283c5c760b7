import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { buildCommand } from '../../install/commands.js';
import { parseOwnCommand } from '../../install/own-command.js';
import { createReleasedHome } from '../release/released-home.js';
import { filesUnder, testHome } from '../support/sessions.js';
import { install, readSettings, runCommand, uninstall } from './steps.js';

it.each([
  ['the default folder', {}],
  ['MEMTOLL_HOME', { MEMTOLL_HOME: "~/it's $data" }],
  ['a config folder spelled with a tilde', { CLAUDE_CONFIG_DIR: '~/.claude' }],
])('with %s, names no path of this machine and runs from a moved home', async (_, env) => {
  const place = testHome();
  await place.memtoll(['install', '--yes'], { env });
  const text = place.read(place.settingsPath);
  for (const path of [place.root, dirname(process.execPath)]) expect(text).not.toContain(path);
  const HOME = join(place.root, 'moved');
  renameSync(place.home, HOME);
  const line = await runCommand(place, JSON.parse(text).statusLine.command, { env: { HOME, PATH: '/nowhere' } });
  expect(line.stdout).toBe('mem ?');
});

it('writes the same project settings for everyone, with hooks and no status line', async () => {
  const [author, teammate, without] = [testHome(), testHome(), testHome()];
  teammate.env.CLAUDE_CONFIG_DIR = join(teammate.root, 'account');
  author.write(author.settingsPath, '{"statusLine":{"type":"command","command":"echo earlier"}}');
  await install(author, '--scope', 'project');
  const committed = author.read('.claude/settings.json');
  teammate.write('.claude/settings.json', committed);
  await install(teammate, '--scope', 'project');
  expect(teammate.read('.claude/settings.json')).toBe(committed);

  const { hooks, ...rest } = JSON.parse(committed);
  expect(rest).toEqual({});
  const commands = Object.values(hooks).map(([group]) => group.hooks[0].command);
  for (const command of commands)
    expect(await runCommand(without, command)).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect(filesUnder(without.root)).toEqual([]);
});

it("runs the user's previous line where memtoll is absent", async () => {
  const [place, without] = [testHome(), testHome()];
  place.write(place.settingsPath, '{"statusLine":{"type":"command","command":"wc -c"}}');
  await install(place);
  expect((await runCommand(without, readSettings(place).statusLine.command)).stdout.trim()).toBe('7');
});

it('upgrades the released commands, and uninstalls in a moved home', async () => {
  const place = createReleasedHome();
  await install(place);
  expect(place.read(place.settingsPath)).not.toContain(place.root);
  const HOME = join(place.root, 'moved');
  renameSync(place.home, HOME);
  place.env.HOME = HOME;
  await uninstall(place);
  expect(place.read(join(HOME, '.claude/settings.json'))).not.toContain('memtoll');
  place.remove();
});

it('refuses a comma list in CLAUDE_CONFIG_DIR', async () => {
  const place = testHome();
  const env = { CLAUDE_CONFIG_DIR: `${place.claude},${place.root}/other` };
  expect(await place.memtoll(['install', '--yes'], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('several folders'),
  });
  expect(existsSync(place.claude)).toBe(false);
});

it.each(['linux', 'win32'])('reads back every command that it writes for %s', (platform) => {
  const command = `echo "it's" | % { $_ }\n\\`;
  for (const stateFolder of [undefined, "/home/a/o'x $y", '/data/名 `'])
    for (const previous of [undefined, 'user', { command, isInherited: false }, { command, isInherited: true }]) {
      const written = buildCommand({ platform, home: '/home/a', stateFolder }, 'statusline.cjs', previous);
      expect(parseOwnCommand(written, 'statusline.cjs')).toEqual({ previous });
      expect(parseOwnCommand(`${written}; mine`, 'statusline.cjs')).toBeUndefined();
    }
});

it('knows the Windows commands of the release', () => {
  for (const path of ["'C:/Users/My Home/memtoll-kit/statusline.cjs'", `"C:/Team's/memtoll-kit/statusline.cjs"`])
    expect(parseOwnCommand(`node ${path} --below-base64 bHM; exit 0`, 'statusline.cjs')).toEqual({
      previous: { command: 'ls', isInherited: false },
    });
});

it('writes a Windows command that a POSIX shell such as Git Bash runs too', async () => {
  const place = testHome({ name: "Team's Home $x" });
  const stateFolder = join(place.home, "d'$ata");
  place.write(
    join(stateFolder, 'memtoll-kit/statusline.cjs'),
    'console.log(process.env.MEMTOLL_HOME, process.argv[2])',
  );
  const run = (runtime) =>
    runCommand(place, buildCommand({ platform: 'win32', home: place.home, ...runtime }, 'statusline.cjs', 'user'));
  expect((await run({ stateFolder })).stdout).toBe(`${stateFolder} --below-user-line`);
  expect(await run({})).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});
