import { chmodSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { copyTree } from '../../src/trial/copy-tree.js';
import { readTasks } from '../../src/trial/tasks.js';
import { judgeTrial } from '../../src/trial/verdict.js';
import { testHome } from '../support/sessions.js';

const TRIAL = ['trial', '--prompt', 'Go.', '--without', 'auto-memory'];
const ANSWER = `echo '${JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: 'done' })}'`;

/** Puts a script in the place of `claude`. */
function withClient(place, script) {
  chmodSync(place.write(join(place.root, 'bin/claude'), `#!/bin/sh\n${script}\n`), 0o755);
  return { env: { PATH: join(place.root, 'bin') + delimiter + place.env.PATH } };
}

const makeRuns = (side, results, task = 1) =>
  [...results].map((mark) => ({ side, task, isPassed: { y: true, n: false }[mark] ?? null }));

it.each([
  ['yyyyy', 'yyyyy', false, /as often.*drop of up to 44 points/],
  ['yyyyy', 'yyyyn', true, /less often.*cannot tell that from chance/],
  ['yyyyy', 'nnnnn', true, /less often.*more than chance/],
  ['nnnnn', 'yyyyy', false, /more often.*cannot rule out harm to other tasks/],
  ['yyy', 'nnn', true, /cannot tell that from chance/],
  ['nn', 'nn', false, /No run passed/],
  ['--', '--', false, /cannot show that the work still succeeds/],
  ['yy', '', false, /cannot compare/],
])('judges %s before and %s after', (before, after, hasPassedLess, sentence) => {
  expect(judgeTrial([...makeRuns('before', before), ...makeRuns('after', after)])).toEqual({
    hasPassedLess,
    conclusion: expect.stringMatching(sentence),
  });
});

it('does not count a task that finished on one side only', () => {
  const runs = [...makeRuns('before', 'y'), ...makeRuns('after', 'y'), ...makeRuns('after', 'n', 2)];
  expect(judgeTrial(runs).hasPassedLess).toBe(false);
});

it.each([
  '\uFEFF- prompt: Go.\r\n  expect: 8080\r\n\r\n- Stop.\r\n',
  '{"tasks": [{"prompt": "Go.", "expect": 8080}, {"prompt": "Stop."}]}',
])('reads the task file %j', (content) => {
  const place = testHome().trust();
  expect(readTasks(place.project, { tasks: place.write('tasks', content), expect: 'ok' })).toEqual([
    { prompt: 'Go.', expect: '8080' },
    { prompt: 'Stop.', expect: 'ok' },
  ]);
});

it.each([
  [['trial'], '--prompt'],
  [['trial', '--prompt', 'Go.'], 'no split or trim'],
  [['trial', '--prompt', 'Go.', '--without', 'nothing'], 'one of: auto-memory'],
  [['trial', '--tasks', 'tasks.yaml'], 'task 1 has an unknown key "expected"'],
  [[...TRIAL, '--expect', '(a'], 'backslash'],
  [[...TRIAL, '--runs', '2.5'], 'whole number'],
  [[...TRIAL, '--max-usd', '1.000'], 'dollars and cents'],
  [TRIAL, 'Pass --yes'],
])('starts no run for %j', async (args, message) => {
  const place = testHome().trust();
  place.write('tasks.yaml', '- prompt: Go.\n  expected: x\n');
  const client = withClient(place, `echo started > "${place.root}/log"`);
  place.write(join(place.root, 'log'), '');
  expect(await place.memtoll(args, client)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(place.read(join(place.root, 'log'))).toBe('');
});

it('names a missing claude', async () => {
  const place = testHome().trust();
  const { exitCode, stdout } = await place.memtoll([...TRIAL, '--yes'], { env: { PATH: place.root } });
  expect([exitCode, stdout]).toEqual([2, expect.stringContaining('"claude" is not on the PATH')]);
});

it('goes on after a crash or a time-out, counts neither as a failure, and shows missing figures as unknown', async () => {
  const place = testHome().trust();
  const count = `echo >> "${place.root}/count"; n=$(wc -l < "${place.root}/count")`;
  const client = withClient(
    place,
    `${count}; [ $n = 1 ] && { echo broke >&2; exit 3; }; [ $n = 2 ] && sleep 600; ${ANSWER}`,
  );
  const trial = await place.json([...TRIAL, '--yes', '--runs', '2', '--expect', 'done', '--timeout', '2s'], client);
  expect(trial.problems).toMatchObject([
    { cause: 'crash', message: expect.stringContaining('broke') },
    { cause: 'timeout' },
  ]);
  for (const side of [trial.before, trial.after])
    expect(side.runs).toMatchObject([{ isPassed: true, launchTokens: null }]);
});

it('does not take a mistyped check for a failed task', async () => {
  const place = testHome().trust();
  const trial = await place.json([...TRIAL, '--yes', '--check', 'no-such-program'], withClient(place, ANSWER));
  expect(trial).toMatchObject({ problems: [{ cause: 'check' }], before: { runs: [] } });
});

it('copies links so that a write through them stays in the copy', async () => {
  const place = testHome().trust();
  const [inside, outside] = [place.write('AGENTS.md', 'in'), place.write(join(place.home, 'rules/a.md'), 'out')];
  place.write('.claude/settings.json', '{}');
  const links = { 'CLAUDE.md': inside, 'shared.md': outside, '.claude/rules': join(outside, '..'), data: place.home };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(place.project, name));
  const copy = join(place.root, 'copy');
  expect(await copyTree(place.project, copy, { signal: new AbortController().signal })).toEqual([
    join(place.project, 'data'),
  ]);
  for (const name of ['CLAUDE.md', 'shared.md', '.claude/rules/a.md']) writeFileSync(join(copy, name), 'changed');
  expect([inside, outside].map((path) => readFileSync(path, 'utf8'))).toEqual(['in', 'out']);
  expect(readlinkSync(join(copy, 'CLAUDE.md'))).toBe('AGENTS.md');
});

describe('a check judges the copy', () => {
  const BREAK_AFTER = `grep -q 'autoMemoryEnabled":false' ../../settings.json && echo 'WORKS = False' > src/calc.py; ${ANSWER}`;
  const IMPORT = '-B -c "import calc; assert calc.WORKS"';
  function withEditableInstall(folder) {
    const place = testHome().trust();
    place.git('init', '-q');
    place.write('.gitignore', '.venv\n');
    place.write('src/calc.py', 'WORKS = True\n');
    const venv = resolve(place.project, folder);
    execaSync('python3', ['-m', 'venv', '--without-pip', venv]);
    place.write(
      join(venv, 'lib', readdirSync(join(venv, 'lib'))[0], 'site-packages/calc.pth'),
      join(place.project, 'src'),
    );
    place.env.PATH = join(venv, 'bin') + delimiter + place.env.PATH;
    return (check) =>
      place.memtoll(
        [...TRIAL, '--yes', '--runs', '1', '--check', check.replace('ROOT', place.project)],
        withClient(place, BREAK_AFTER),
      );
  }

  it.each(['.venv/bin/python', 'python', 'ROOT/.venv/bin/python'])('through %s', async (python) => {
    expect((await withEditableInstall('.venv')(`${python} ${IMPORT}`)).stdout).toMatch(/Passed +1 of 1 +0 of 1/);
  });

  it('or stops, when an environment outside the project points at the real one', async () => {
    expect(await withEditableInstall('../outer')(`python ${IMPORT}`)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('calc.pth'),
    });
  });
});

it('removes what a killed trial left, and not what a running one holds', async () => {
  const place = testHome().trust();
  const TMPDIR = dirname(place.write(join(place.root, 'tmp/other'), ''));
  place.write(join(TMPDIR, 'memtoll-trial-living/owner'), String(process.pid));
  const run = (script) =>
    place.spawnMemtoll([...TRIAL, '--yes', '--runs', '1'], { env: { ...withClient(place, script).env, TMPDIR } });
  await run('kill -9 $PPID');
  expect(readdirSync(TMPDIR)).toHaveLength(3);
  await run(ANSWER);
  expect(readdirSync(TMPDIR)).toEqual(['memtoll-trial-living', 'other']);
});
