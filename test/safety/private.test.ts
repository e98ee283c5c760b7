// Text that git ignores never reaches a place that git would commit, and its name never leaves the machine.

import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { APPLY, createShop, SHOP, snapshot, undo } from '../cut/support.js';
import { testHome } from '../support/sessions.js';

const PRIVATE = SHOP.replaceAll('ledger', 'HUSH').replaceAll('canary', 'HUSH').replaceAll('tariff', 'HUSH');

function createRepository(ignored = '') {
  const place = createShop('# Shop\n');
  place.git('init', '-q');
  place.write('.gitignore', ignored);
  const listLeaks = (word = 'HUSH') => {
    place.git('add', '-A');
    return place
      .git('ls-files')
      .split('\n')
      .filter((path) => path && place.read(path).includes(word));
  };
  return { ...place, listLeaks };
}

describe.each([
  ['CLAUDE.local.md', 'CLAUDE.local.md'],
  ['CLAUDE.md', 'CLAUDE.md'],
  ['CLAUDE.md', 'CLAUDE.md\ndocs\n.claude'],
  ['.claude/rules/mine.md', '.claude/rules/mine.md'],
  ['CLAUDE.md', '*.md\n!docs/**/*.md\n!.claude/**/*.md'],
])('%s, with %j ignored', (file, ignored) => {
  const split = (...flags) => ['split', file, '--section', 'Releasing', ...flags];
  it.each([[['trim']], [split()], [split('--paths', 'src/**')], [split('--skill', 'ship')]])(
    'stays private through %j and undo',
    async (args) => {
      const place = createRepository(ignored);
      place.write(file, PRIVATE);
      const before = Object.keys(snapshot(place)).filter((path) => !path.includes('/.git/'));
      expect(await place.json([...args, ...APPLY])).toMatchObject({ applied: true });
      expect(place.listLeaks()).toEqual([]);
      await undo(place);
      expect(Object.keys(snapshot(place)).filter((path) => !path.includes('/.git/'))).toEqual(before);
    },
  );
});

it.each([
  ['CLAUDE.md', 'notes/ship.md', 'git would commit'],
  ['notes', 'notes/ship.md', 'others would get the pointer without the text'],
])('with %s ignored, refuses to move to %s', async (ignored, to, cause) => {
  const place = createRepository(ignored);
  place.write('CLAUDE.md', PRIVATE);
  const { exitCode, stderr } = await place.memtoll([
    'split',
    'CLAUDE.md',
    '--section',
    'Releasing',
    '--to',
    to,
    ...APPLY,
  ]);
  expect([exitCode, stderr, place.read('CLAUDE.md')]).toEqual([2, expect.stringContaining(cause), PRIVATE]);
});

it("keeps undo's copies out of git: an edit that cannot be merged, and memtoll's folder inside the repository", async () => {
  const place = createRepository('CLAUDE.md');
  place.env.MEMTOLL_HOME = join(place.project, 'state');
  place.write('CLAUDE.md', PRIVATE);
  await place.memtoll(['split', 'CLAUDE.md', '--section', 'Releasing', ...APPLY]);
  expect(place.listLeaks()).toEqual([]);
  place.write('CLAUDE.md', place.read('CLAUDE.md').replace('For Releasing', 'For shipping'));
  expect((await undo(place, '--keep-edits')).stdout).toContain('could not be merged');
  expect(place.listLeaks()).toEqual([]);
});

it('leaves nothing for git after a local install, and nothing at all after uninstall', async () => {
  const place = createRepository();
  const excludes = place.read('.git/info/exclude');
  place.write(place.settingsPath, '{"statusLine":{"type":"command","command":"TOKEN=HUSH line.sh"}}');
  await place.memtoll(['install', '--scope', 'local', '--yes']);
  expect([place.listLeaks('memtoll'), place.read('.claude/settings.local.json').includes('HUSH')]).toEqual([[], false]);
  await place.memtoll(['uninstall', '--scope', 'local', '--yes']);
  expect(place.read('.git/info/exclude')).toBe(excludes);
  place.write('.claude/settings.local.json', '{}');
  place.git('add', '-A');
  expect((await place.memtoll(['install', '--scope', 'local', '--yes'])).stderr).toContain('git rm --cached');
});

function createHushedSession() {
  const place = createRepository('*HUSH*.md');
  const files = ['.claude/rules/HUSH.md', 'docs/shared.md'].map((path) => ({
    path: place.write(path, SHOP),
    text: SHOP,
  }));
  const session = place.writer('one', { at: Date.now() - 60_000 }).launch(files);
  return { place, session };
}

it('exports no name of an ignored file, nor any name once git cannot tell', async () => {
  const { place, session } = createHushedSession();
  session.prompt('Go.').reply();
  place.save(session);
  const listNames = async () => (await place.memtoll(['export', '--all'])).stdout.match(/"name":"(?!framing)[^"]*"/g);
  expect(await listNames()).toEqual(['"name":"docs/shared.md"', '"name":"private:other files"']);
  rmSync(join(place.project, '.git'), { recursive: true });
  expect(await listNames()).toEqual(['"name":"private:other files"']);
});

it.each(['table', 'json', 'csv', 'markdown', 'html'])('leaves no name in a redacted %s report', async (format) => {
  const { place, session } = createHushedSession();
  session
    .title('HUSH')
    .skills([{ name: 'HUSH:HUSH', description: 'x' }])
    .hook('SessionStart', 'sh HUSH.sh', SHOP)
    .toolNames(['mcp__HUSH__a']);
  session.prompt('Go.').reply();
  session.prompt('Go.').reply({ model: 'HUSH-proxy' });
  place.save(session);
  place.write('.memtoll.json', '{"audit":{"ignore":[{"rule":"HUSH"}]}}');
  symlinkSync('nowhere', join(place.project, '.claude/rules/HUSH-link.md'));
  for (const flags of [[], ['--by', 'source', '--costs'], ['--project', 'HUSH']]) {
    const { stdout, stderr } = await place.memtoll(['--redact', '--format', format, ...flags]);
    expect((stdout + stderr).match(/.{0,40}(?:HUSH|work.app|shared\.md).{0,40}/g)).toBeNull();
  }
});

describe('--out', () => {
  it.each([
    'CLAUDE.md',
    'CLAUDE.local.md',
    'README.md',
    '.claude/settings.json',
    '.claude/rules/new.md',
    '.memtoll.json',
    'linked.html',
    'dangling.html',
  ])('leaves %s alone', async (path) => {
    const place = createRepository();
    place.save(place.started());
    for (const name of ['README.md', '.claude/settings.json', '.claude/rules/old.md', '../profile'])
      place.write(name, '{}');
    symlinkSync('../profile', join(place.project, 'linked.html'));
    symlinkSync('../new-profile', join(place.project, 'dangling.html'));
    const before = snapshot({ project: dirname(place.project) });
    for (const command of ['summary', 'trim']) expect((await place.memtoll([command, '--out', path])).exitCode).toBe(2);
    expect(snapshot({ project: dirname(place.project) })).toEqual(before);
  });

  it.each(['table', 'json', 'csv', 'markdown', 'html'])(
    'replaces an earlier %s report, with sessions or without',
    async (format) => {
      const place = testHome();
      place.save(place.started());
      for (const period of ['--all', '--since=1h', '--all'])
        expect((await place.memtoll([period, '--format', format, '--out', 'report'])).stderr).toContain('Wrote');
    },
  );
});

it('writes no .gitignore into a folder that git already ignores', async () => {
  const place = createRepository('CLAUDE.local.md\n.claude');
  place.write('CLAUDE.local.md', PRIVATE);
  await place.json(['split', 'CLAUDE.local.md', '--section', 'Releasing', '--skill', 'ship', ...APPLY]);
  expect(readdirSync(join(place.project, '.claude/skills/ship'))).toEqual(['SKILL.md']);
});
