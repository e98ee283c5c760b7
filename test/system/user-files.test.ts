import { chmodSync, linkSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { locate } from '../../src/system/locations.js';
import { createFile, replaceFile } from '../../src/system/user-files.js';
import { filesUnder, testHome } from '../support/sessions.js';

it.each(['shorter', 'a text that is much longer than before'])('keeps hard links and the mode: %s', (content) => {
  const place = testHome();
  const path = place.write('CLAUDE.md', 'The old text.');
  chmodSync(path, 0o640);
  linkSync(path, join(place.project, 'AGENTS.md'));
  replaceFile(path, content, locate(place.env));
  expect([place.read('AGENTS.md'), statSync(path).nlink, statSync(path).mode & 0o777]).toEqual([content, 2, 0o640]);
});

it("needs nothing of memtoll's folder, which may lie on another file system", () => {
  const place = testHome();
  const where = locate({ ...place.env, MEMTOLL_HOME: place.write(join(place.root, 'a-file'), '') });
  replaceFile(place.write('CLAUDE.md', 'The old text.'), 'New.', where);
  createFile(join(place.project, 'docs/a.md'), Buffer.from('Made.'), undefined);
  expect(filesUnder(place.project).map(place.read)).toEqual(['New.', 'Made.']);
});

it('never creates over a file', () => {
  const place = testHome();
  const path = place.write('a.md', 'Theirs.');
  expect(() => createFile(path, Buffer.from('Ours.'), undefined)).toThrow('it exists');
  expect(place.read(path)).toBe('Theirs.');
});

it('leaves the old file and nothing for git when killed at the last step, and the next run clears up', async () => {
  const place = testHome();
  place.git('init', '-q');
  const path = place.write('.claude/settings.local.json', '{}');
  const args = ['install', '--yes', '--scope', 'local'];
  const script = `const fs = require('node:fs'); const rename = fs.renameSync;
    fs.renameSync = (from, to) => to === ${JSON.stringify(path)} ? process.kill(process.pid, 'SIGKILL') : rename(from, to);
    require('node:module').syncBuiltinESMExports();`;
  const env = { NODE_OPTIONS: `--require ${place.write(join(place.root, 'kill.cjs'), script)}` };
  expect((await place.spawnMemtoll(args, { env })).signal).toBe('SIGKILL');
  expect([place.git('status', '--porcelain', '-uall'), place.read(path)]).toEqual(['', '{}']);
  await place.memtoll(args);
  expect(readdirSync(dirname(path))).toEqual(['settings.local.json']);
});

describe('a hard-linked file that a kill has torn', () => {
  const ORIGINAL = '{"permissions":{"deny":["Read(.env)"]}}';
  async function tear() {
    const place = testHome();
    linkSync(place.write(place.settingsPath, ORIGINAL), join(place.root, 'dotfile'));
    await place.memtoll(['install', '--yes']);
    const script = `require('node:fs').truncateSync = () => process.kill(process.pid, 'SIGKILL');
      require('node:module').syncBuiltinESMExports();`;
    const env = { NODE_OPTIONS: `--require ${place.write(join(place.root, 'kill.cjs'), script)}` };
    await place.spawnMemtoll(['uninstall', '--yes'], { env });
    expect(() => JSON.parse(place.read(place.settingsPath))).toThrow();
    return place;
  }

  it('is mended by the next run of any command', async () => {
    const place = await tear();
    expect((await place.memtoll(['config'])).stderr).toContain('half written');
    await place.memtoll(['uninstall', '--yes']);
    expect(place.read(join(place.root, 'dotfile'))).toBe(ORIGINAL);
  });

  it('is left as the user has mended it', async () => {
    const place = await tear();
    place.write(place.settingsPath, '{"model":"opus"}');
    await place.memtoll(['config']);
    expect(place.read(place.settingsPath)).toBe('{"model":"opus"}');
  });
});
