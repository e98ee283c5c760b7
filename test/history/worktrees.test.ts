import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseRemoteName } from '../../src/history/worktrees.js';
import { openProject } from '../../src/project/project.js';
import { locate } from '../../src/system/locations.js';
import { ROOT } from '../support/home.js';
import { RULES, testHome } from '../support/sessions.js';

function workIn(place, id, cwd) {
  const session = place.writer(id, { cwd, at: Date.now() - 60_000 * id.length });
  session
    .launch([{ path: `${cwd}/CLAUDE.md`, text: RULES }])
    .prompt('Go.')
    .reply();
  place.save(session);
}

function withWorktree() {
  const place = testHome();
  const tree = join(place.root, 'work/hotfix');
  place.git('init', '-q');
  place.git('remote', 'add', 'origin', 'https://user:secret@example.invalid/acme/app.git');
  place.git('commit', '-qm', 'Start', '--allow-empty');
  place.git('worktree', 'add', '-q', tree);
  workIn(place, 'main', place.project);
  workIn(place, 'worktree', tree);
  return { ...place, tree };
}

it("counts a worktree's sessions and files as its repository's, also after it is deleted", async () => {
  const place = withWorktree();
  workIn(place, 'never-seen', join(place.project, '.claude/worktrees/calm-otter'));
  const { projects } = await place.summary('--project', place.tree);
  expect(projects).toMatchObject([{ project: place.project, requests: 3 }]);
  const files = projects[0].memory.sources.filter(({ kind }) => kind === 'instructions');
  expect(files).toMatchObject([{ name: place.claudeMd.path, copies: { written: 3 } }]);
  rmSync(place.tree, { recursive: true });
  expect((await place.summary('--project', 'app')).projects).toEqual(projects);
});

it("gives a command that runs in a worktree the whole repository's sessions, under the worktree's paths", () => {
  const place = withWorktree();
  const { sessions } = openProject(
    { where: locate(place.env), cwd: place.tree, shippedFolder: join(ROOT, 'dist/kit') },
    '.',
  );
  expect(sessions.map(({ main }) => main.loads[0].name)).toEqual(Array(2).fill(join(place.tree, 'CLAUDE.md')));
  expect(sessions[0].record.repository).toMatchObject({ root: place.project, name: 'acme/app' });
});

it.each([
  ['git@example.invalid:acme/app.git', 'acme/app'],
  ['ssh://git@example.invalid:2222/acme/team/app', 'acme/team/app'],
  ['https://token@example.invalid/acme/app.git/?key=1', 'acme/app'],
  ['/srv/git/app.git', undefined],
  ['file:///srv/git/app.git', undefined],
  ['C:/repos/app', undefined],
  ['../app', undefined],
])('names the remote %s', (url, name) => {
  const config = `[remote "fork"]\n\turl = git@example.invalid:me/app\n[remote "origin"]\r\n\turl = ${url}\r\n`;
  expect(parseRemoteName(config)).toBe(name);
});

it('counts trial sessions in the summary, and nowhere else unless one is named', async () => {
  const place = testHome();
  workIn(place, 'my-own-work', place.project);
  workIn(place, 'trial', '/tmp/memtoll-trial-Ab12Cd/after');
  const { projects } = await place.summary();
  expect(projects.map(({ project }) => project).sort()).toEqual([place.project, 'memtoll trial']);
  expect((await place.json(['session'])).id).toBe('my-own-work');
  expect((await place.json(['session', 'trial'])).requests).toBe(1);
});

it("counts the files of a worktree that a session entered as the repository's", async () => {
  const place = testHome();
  place.git('init', '-q');
  const session = place
    .started()
    .lazyFile({ path: join(place.project, '.claude/worktrees/a/src/CLAUDE.md'), text: RULES });
  session.prompt('Go.').reply();
  place.save(session);
  const { sources } = (await place.summary()).totals.memory;
  expect(sources.find(({ kind }) => kind === 'scoped').name).toBe(join(place.project, 'src/CLAUDE.md'));
});
