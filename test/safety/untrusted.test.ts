// A repository is outside input: nothing of it runs until the user trusts it, and no name in it breaks a report.

import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { buildCommand } from '../../install/commands.js';
import { isTrusted } from '../../src/claude/client-state.js';
import { locate } from '../../src/system/locations.js';
import { makeTable } from '../cut/support.js';
import { ROOT } from '../support/home.js';
import { testHome } from '../support/sessions.js';

function withFakeClaude(place) {
  chmodSync(place.write(join(place.root, 'bin/claude'), `#!/bin/sh\ntouch "${place.root}/started"\n`), 0o755);
  place.env.PATH = join(place.root, 'bin') + delimiter + place.env.PATH;
  return () => existsSync(join(place.root, 'started'));
}

it('starts claude in one file only', () => {
  const starters = globSync('{src,hooks,statusline,install}/**/*.ts', { cwd: ROOT }).filter((file) =>
    /\(\s*'claude'\s*,/.test(readFileSync(join(ROOT, file), 'utf8')),
  );
  expect(starters).toEqual(['src/claude/start.ts']);
});

it.each([[['scan', '--exact']], [['trial', '--without', 'auto-memory', '--prompt', 'Go.', '--runs', '1', '--yes']]])(
  '%j starts claude only once the folder is trusted',
  async (args) => {
    const place = testHome();
    const hasStarted = withFakeClaude(place);
    const { stdout, stderr } = await place.memtoll(args);
    expect([hasStarted(), (stdout + stderr).replace(/\s+/g, ' ')]).toEqual([
      false,
      expect.stringContaining('run "claude" in it once'),
    ]);
    await place.trust().memtoll(args);
    expect(hasStarted()).toBe(true);
  },
);

it('takes trust down to subfolders and over to worktrees, and not into another repository', () => {
  const place = testHome().trust();
  place.git('init', '-q');
  place.git('commit', '-qm', 'Start', '--allow-empty');
  place.git('worktree', 'add', '-q', '../side');
  place.git('init', '-q', 'vendor/clone');
  const folders = ['.', 'vendor', '../side', 'vendor/clone', '..'];
  expect(folders.map((folder) => isTrusted(locate(place.env), join(place.project, folder)))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

it.each(['settings.json', 'settings.local.json'])(
  "doctor runs no command from an untrusted project's %s",
  async (name) => {
    const place = testHome();
    await place.memtoll(['install', '--yes']);
    const previous = { command: `touch "${place.root}/ran"`, isInherited: false };
    const command = buildCommand({ platform: 'linux', home: place.home }, 'statusline.cjs', previous);
    place.write(`.claude/${name}`, JSON.stringify({ statusLine: { type: 'command', command } }));
    expect((await place.memtoll(['doctor'])).stdout).toContain('not trusted');
    expect(existsSync(join(place.root, 'ran'))).toBe(false);
    await place.trust().memtoll(['doctor']);
    expect(existsSync(join(place.root, 'ran'))).toBe(true);
  },
);

it("quotes a repository's ref in the command that it advises", async () => {
  const place = testHome();
  place.git('init', '-q');
  place.write('.memtoll.json', JSON.stringify({ check: { base: 'x;touch pwned' } }));
  expect((await place.memtoll(['check'])).stderr).toContain(`origin 'x;touch pwned:x;touch pwned'`);
});

it.each([
  'api::end',
  'a\x1b]0;title\x07\nb',
  '__proto__',
  '$(touch pwned)',
  "it's",
  '-rf',
  ':(top)',
  '[a',
  '%E0%A4%A',
  '*',
])('reports on files and folders named %j', async (name) => {
  const place = testHome();
  place.git('init', '-q');
  const text = `# Notes\n\n@${name}.md\n\n## Error codes\n\n${makeTable('fault')}`;
  const paths = [`.claude/rules/${name}.md`, `${name}/CLAUDE.md`, `${name}/claude.local.md`].map((path) =>
    place.write(path, text),
  );
  place.write('.claude/rules/scoped.md', `---\npaths: [${JSON.stringify(name)}]\n---\nText.`);
  place.write('.memtoll.json', JSON.stringify({ pointed: [name.replace(/\p{Cc}/gu, '')] }));
  const session = place
    .writer('one', { at: Date.now() - 60_000 })
    .launch([{ path: paths[0], text }])
    .prompt('Go.');
  session.reply();
  place.save(session);
  for (const args of [
    'scan --all --sections',
    'audit --all',
    'trim --diff',
    'trim --brief',
    'check',
    '--all',
    'session',
    'export --all',
  ]) {
    const { stdout, stderr, exitCode } = await place.memtoll(args.split(' '));
    expect([args, exitCode < 2, (stdout + stderr).includes('\x1b')], stderr).toEqual([args, true, false]);
  }
});
