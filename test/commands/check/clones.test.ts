// A checkout that lacks files must never pass for lack of them.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { RULES, testHome } from '../../support/sessions.js';

function commit(place, files) {
  for (const [path, text] of Object.entries(files)) place.write(path, text);
  place.git('add', '.');
  place.git('commit', '-qm', 'change');
}

function createRepository(files) {
  const place = testHome();
  place.git('init', '-qb', 'main');
  place.git('config', 'uploadpack.allowFilter', 'true');
  commit(place, files);
  return place;
}

function clone(place, ...flags) {
  const cwd = join(place.root, 'clone');
  place.git('clone', '-q', ...flags, pathToFileURL(place.project).href, cwd);
  return { cwd };
}

it('counts the rules in a submodule, and asks for one that is not checked out', async () => {
  const rules = createRepository({ 'style.md': RULES });
  const place = createRepository({ 'CLAUDE.md': 'Short.\n' });
  place.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', rules.project, '.claude/rules/team');
  commit(place, {});
  expect((await place.json(['check'])).files.map(({ path }) => path)).toContain('.claude/rules/team/style.md');
  expect((await place.memtoll(['check', '--base', 'HEAD~1', '--max-growth', '100'])).exitCode).toBe(1);
  expect(await place.memtoll(['check', '--budget', '100'], clone(place))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('git submodule update'),
  });
});

it('counts what a sparse checkout leaves out', async () => {
  const place = createRepository({ 'CLAUDE.md': '@docs/big.md\n', 'docs/big.md': RULES, '.claude/rules/a.md': RULES });
  const { launchTokens } = await place.json(['check']);
  expect((await place.json(['check'], clone(place, '--sparse'))).launchTokens).toBe(launchTokens);
});

it('gives a partial clone the verdict of a whole one, or stops', async () => {
  const place = createRepository({ 'CLAUDE.md': RULES });
  commit(place, { 'CLAUDE.md': `${RULES}\nOne more line.\n` });
  const inClone = clone(place, '--filter=blob:none');
  const result = await place.memtoll(['check', '--base', 'HEAD~1', '--max-growth', '100'], inClone);
  expect(result.exitCode === 0 ? 'passed' : `${result.exitCode} ${result.stderr}`).toMatch(/^passed$|^2 .*git /);
});
