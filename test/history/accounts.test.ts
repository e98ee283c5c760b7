import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { filesUnder, testHome } from '../support/sessions.js';

const snapshot = (folder) => filesUnder(folder).map((path) => [path, readFileSync(path, 'utf8')]);
const countRequests = ({ sessions }) => Object.fromEntries(sessions.map(({ id, requests }) => [id, requests]));

/** Both accounts hold `both`, which went on in the other one. */
async function withTwoAccounts() {
  const [here, there] = [testHome(), testHome()];
  here.save(here.started('mine'));
  here.save(here.started('both', 2));
  there.save(here.started('both', 3));
  there.save(there.started('theirs', 4));
  await there.summary();
  return [here, there];
}
const ALL = { mine: 1, both: 3, theirs: 4 };

it.each(['', '.claude', '.claude/projects', '.claude/memtoll', '.claude/memtoll/history'])(
  'reads ~/%s of another account, each session once, only while it is named, and writes nothing there',
  async (folder) => {
    const [here, there] = await withTwoAccounts();
    const before = snapshot(there.home);
    const summary = await here.summary('--from', join(there.home, folder), here.claude);
    expect([countRequests(summary), summary.warnings]).toEqual([ALL, []]);
    expect(countRequests(await here.summary())).toEqual({ mine: 1, both: 2 });
    expect(snapshot(there.home)).toEqual(before);
  },
);

it('reads a history folder under any name from the config, and keeps its sessions once they are gone there', async () => {
  const [here, there] = await withTwoAccounts();
  cpSync(join(there.state, 'history'), join(here.home, 'laptop'), { recursive: true });
  here.configure({ from: ['~/laptop'] });
  expect(countRequests(await here.summary())).toEqual(ALL);
  rmSync(join(here.home, 'laptop'), { recursive: true });
  const later = await here.summary();
  expect([countRequests(later), later.warnings]).toEqual([ALL, [expect.stringContaining('laptop is not there')]]);
});

it('reads a comma list in CLAUDE_CONFIG_DIR, and a folder whose own name holds a comma', async () => {
  const [here, there] = await withTwoAccounts();
  const summarize = (CLAUDE_CONFIG_DIR) => here.json(['--all'], { env: { CLAUDE_CONFIG_DIR } });
  expect(countRequests(await summarize(`${here.claude}, ${there.claude},`))).toEqual(ALL);
  cpSync(there.claude, join(here.home, 'a,b'), { recursive: true });
  expect(countRequests(await summarize(join(here.home, 'a,b')))).toEqual({ both: 3, theirs: 4 });
});

it('refuses a folder that does not exist, and names one that holds no session', async () => {
  const place = testHome();
  place.save(place.started());
  expect(await place.memtoll(['--from', 'nowhere'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('nowhere'),
  });
  place.write('package.json', '{}');
  expect((await place.summary('--from', '.')).warnings).toEqual([
    expect.stringContaining(`No sessions in ${place.project}`),
  ]);
});

it("counts Cowork's tasks as one project, without their audit copies", async () => {
  const place = testHome();
  const data = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  for (const name of ['calm-bold-otter', 'kind-shy-heron']) {
    const task = join(place.home, data, `Claude/local-agent-mode-sessions/org/account/local_${name}`);
    place.write(
      join(task, `.claude/projects/p/${name}.jsonl`),
      place.started(name, 1, { cwd: `/sessions/${name}` }).take(),
    );
    place.write(join(task, 'audit.jsonl'), place.started(`audit-${name}`).take());
  }
  expect((await place.summary()).projects).toMatchObject([{ project: 'Claude Cowork', requests: 2 }]);
});
