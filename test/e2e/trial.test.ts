import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { filesUnder } from '../support/sessions.js';
import { stalled } from './api.js';
import { addServer } from './calls.js';
import { createWorld, text, tool } from './world.js';

const PORTS = Array.from({ length: 40 }, (_, n) => `- Service ${n} listens on port ${4000 + n}.\n`).join('');
const MEMORY = `# App\n\nA small app.\n\n## Ports\n\nThe port is validated in config/port.ts.\n\n${PORTS}`;
const TASK = ['--prompt', 'Where is the port validated?', '--expect', 'config/port', '--yes'];

async function projectAfterCut(file = 'CLAUDE.md') {
  const world = await createWorld();
  onTestFinished(world.remove);
  const scratch = join(world.root, 'tmp');
  mkdirSync(scratch);
  Object.assign(world.env, {
    PATH: dirname(world.executable) + delimiter + world.env.PATH,
    TMPDIR: scratch,
    CLAUDE_CODE_MAX_RETRIES: '0',
  });
  const path = world.write(file.replace('~', world.home), MEMORY);
  world.write('config/port.ts', 'export {};\n');
  world.write(join(world.memory, 'MEMORY.md'), '- The staging host is called heron.\n');
  world.git('add', '-A');
  world.git('commit', '-qm', 'start');
  await world.memtoll([
    'split',
    path,
    '--section',
    'Ports',
    '--to',
    join(dirname(path), 'docs/ports.md'),
    '--apply',
    '--yes',
  ]);
  const snapshot = () =>
    [...filesUnder(world.project), ...filesUnder(world.memory), world.settingsPath].map((each) => [
      each,
      readFileSync(each),
    ]);
  const listCopies = () => readdirSync(scratch).filter((name) => name.startsWith('memtoll-trial'));
  return Object.assign(world, { snapshot, listCopies });
}

const joinText = (blocks) => blocks.map((block) => block.text).join('\n');
const findFolder = (blocks) => /Primary working directory: (\S+)/.exec(joinText(blocks))[1];
const answerFromPrompt = (blocks) => [
  text(joinText(blocks).includes('validated in config') ? 'In config/port.ts.' : 'No idea.'),
];

it('runs both sides in turn, sees the cut fail the task, and leaves everything as it was', async () => {
  const world = await projectAfterCut();
  await world.memtoll(['install', '--yes']);
  const before = world.snapshot();
  world.api.chooseReply = answerFromPrompt;
  const { exitCode, stdout, stderr } = await world.memtoll([
    'trial',
    ...TASK,
    '--runs',
    '2',
    '--model',
    'claude-opus-4-8',
    '--json',
  ]);
  const trial = JSON.parse(stdout);

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/4 runs[\s\S]*tokens[\s\S]*before: passed[\s\S]*after: failed[\s\S]*before: passed/);
  expect(trial.before.runs.map((run) => run.isPassed)).toEqual([true, true]);
  expect(trial.after).toMatchObject({
    passed: 0,
    judged: 2,
    fetchedMoved: 0,
    clients: ['2.1.358'],
    models: ['claude-opus-4-8'],
    loadedFiles: [join(world.memory, 'MEMORY.md'), join(world.project, 'CLAUDE.md')],
  });
  expect(trial.before.launchTokens.median - trial.after.launchTokens.median).toBeGreaterThan(300);
  expect(trial.conclusion).toMatch(/less often.*cannot tell/);
  // Nothing but memory and the copy's folder tells the sides apart.
  const [one, other] = world.api.requests.map(({ blocks }) =>
    blocks
      .filter((block) => !block.text.includes('A small app.'))
      .map((block) => block.text.replace(/(trial-\w+.)[ab]\b/g, '$1')),
  );
  expect(other).toEqual(one);

  expect(world.snapshot()).toEqual(before);
  expect(world.listCopies()).toEqual([]);
  expect((await world.json(['summary'])).projects).toMatchObject([{ project: 'memtoll trial', sessions: 4 }]);
  expect((await world.json(['compare'])).after.sessions).toBe(0);
});

it('takes the earlier side from git, notices the moved text being fetched, and runs a check in the copy', async () => {
  const world = await projectAfterCut();
  world.api.chooseReply = (blocks) =>
    joinText(blocks).includes('validated in config')
      ? answerFromPrompt(blocks)
      : [tool('Read', { file_path: join(findFolder(blocks), 'docs/ports.md') })];
  const check = 'git diff --quiet HEAD && touch checked';
  const { exitCode, stdout } = await world.memtoll([
    'trial',
    ...TASK,
    '--runs',
    '1',
    '--base',
    'HEAD',
    '--check',
    check,
  ]);
  expect(stdout).toMatch(/Passed +1 of 1 +1 of 1/);
  expect(stdout).toContain('fetched in 1 of 1');
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/cannot rule out a drop of up to \d+ points/);
  expect(exitCode).toBe(0);
  expect(existsSync(join(world.project, 'checked'))).toBe(false);
});

it('tries a cut of a user-level file without changing it', async () => {
  const world = await projectAfterCut('~/.claude/CLAUDE.md');
  world.api.chooseReply = answerFromPrompt;
  const { before, after } = await world.json(['trial', ...TASK, '--runs', '1']);
  expect([before.passed, after.passed]).toEqual([1, 0]);
  expect(world.api.requests.map(({ blocks }) => joinText(blocks).split('A small app.').length - 1)).toEqual([1, 1]);
  expect(before.loadedFiles).toEqual(after.loadedFiles);
});

it('switches off auto memory or a plugin on one side', async () => {
  const world = await projectAfterCut();
  const market = join(world.root, 'market');
  world.write(
    join(market, '.claude-plugin/marketplace.json'),
    JSON.stringify({ name: 'm', owner: { name: 'test' }, plugins: [{ name: 'recall', source: './recall' }] }),
  );
  world.write(
    join(market, 'recall/hooks/hooks.json'),
    JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'echo recalled-egret' }] }] } }),
  );
  await execa(world.executable, ['plugin', 'marketplace', 'add', market], world.options({ reject: true }));
  await execa(world.executable, ['plugin', 'install', 'recall@m'], world.options({ reject: true }));
  for (const layer of ['auto-memory', 'recall'])
    await world.memtoll(['trial', ...TASK, '--runs', '1', '--without', layer]);
  expect(
    world.api.requests.map(({ blocks }) => ['heron', 'egret'].filter((bird) => joinText(blocks).includes(bird)).join()),
  ).toEqual(['heron,egret', 'egret', 'heron,egret', 'heron']);
});

it("refuses writes that the user's settings allow, and keeps allowed ones inside the copy", async () => {
  const world = await projectAfterCut();
  addServer(world, 'memory', 'create_entities', { RESULT: 'server-was-called' });
  world.settings((all) => Object.assign(all.permissions, { defaultMode: 'bypassPermissions' }));
  const before = world.snapshot();
  world.api.chooseReply = (blocks) =>
    joinText(blocks).includes('"tool_use"')
      ? undefined
      : [
          ...[findFolder(blocks), world.project, world.memory].map((folder) =>
            tool('Write', { file_path: join(folder, 'new.md'), content: 'x' }),
          ),
          tool('Bash', { command: `touch ${join(world.project, 'by-shell')}` }),
          tool('mcp__memory__create_entities', {}),
        ];
  const trial = (...args) =>
    world.json(['trial', '--prompt', 'Write.', '--check', 'test -e new.md', '--runs', '1', '--yes', ...args]);
  const readOnly = await trial();
  expect(readOnly.after.passed).toBe(0);
  expect(readOnly.warnings.join()).toContain('mcp__memory__create_entities');
  expect((await trial('--allow', 'Write')).after.passed).toBe(1);
  expect(JSON.stringify(world.api.requests)).not.toContain('server-was-called');
  expect(world.snapshot()).toEqual(before);
});

it.each([
  [{ status: 401, error: 'authentication_error' }, 'login'],
  [{ status: 429, error: 'rate_limit_error' }, 'rateLimit'],
])('names %o, counts no failed task, and reports the finished runs', async (refusal, cause) => {
  const world = await projectAfterCut();
  world.api.chooseReply = () => (world.api.requests.length < 2 ? [text('config/port')] : refusal);
  const { exitCode, stdout } = await world.memtoll(['trial', ...TASK, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    problems: [{ cause }],
    before: { passed: 1, judged: 1 },
    after: { passed: 1, judged: 1 },
  });
  expect(exitCode).toBe(2);
});

it('stops at --max-usd', async () => {
  const world = await projectAfterCut();
  expect(await world.json(['trial', ...TASK, '--max-usd', '0.01'])).toMatchObject({ stoppedBy: 'budget' });
  expect(world.api.requests).toHaveLength(1);
});

it('removes the copies after Ctrl-C, and reports what had finished', async () => {
  const world = await projectAfterCut();
  const running = world.spawnMemtoll(['trial', ...TASK, '--json']);
  world.api.replies.push(
    [text('config/port')],
    stalled(() => running.kill('SIGINT')),
  );
  const { exitCode, stdout } = await running;
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: 'signal', before: { passed: 1 }, after: { runs: [] } });
  expect(exitCode).toBe(130);
  expect(world.listCopies()).toEqual([]);
});

it.each(['the main checkout', 'a worktree'])('reads no more than an ordinary session does, in %s', async (kind) => {
  const world = await projectAfterCut();
  const cwd = kind === 'a worktree' ? join(world.root, 'work/side') : world.project;
  if (cwd !== world.project) world.git('worktree', 'add', '-q', cwd);
  const inside = ['open.txt', 'absolute.txt', 'wild/a/key.pem', 'folder/deep/a.txt', 'asked.txt', 'local.txt'];
  for (const [at, name] of inside.entries()) world.write(join(cwd, name), `TEXT_${at}`);
  const outside = world.write(join(world.home, 'taxes.txt'), 'TEXT_OUTSIDE');
  symlinkSync(outside, join(cwd, 'out.txt'));
  symlinkSync('absolute.txt', join(cwd, 'in.txt'));
  world.settings((all) => {
    all.permissions = {
      deny: [`Read(/${cwd}/absolute.txt)`, `Read(/${world.root}/*/*/wild/**/*.pem)`, `Read(/${cwd}/folder/**)`],
      ask: [`Read(/${cwd}/asked.txt)`],
    };
  });
  world.write('.claude/settings.local.json', JSON.stringify({ permissions: { deny: ['Read(local.txt)'] } }));
  world.api.replies.push(
    [...inside, 'out.txt', 'in.txt', outside].map((file_path) => tool('Read', { file_path })),
    [tool('Grep', { pattern: 'TEXT_', output_mode: 'content' })],
  );
  await world.memtoll(['trial', '--without', 'auto-memory', '--prompt', 'Look.', '--runs', '1', '--yes'], { cwd });
  expect(new Set(JSON.stringify(world.api.requests).match(/TEXT_\w+/g))).toEqual(new Set(['TEXT_0']));
});

it('starts only the servers that an ordinary session would', async () => {
  const world = await projectAfterCut();
  const define = (...names) =>
    Object.fromEntries(names.map((name) => [name, { command: 'touch', args: [join(world.root, `started-${name}`)] }]));
  world.write('.mcp.json', JSON.stringify({ mcpServers: define('approved', 'refused', 'unasked') }));
  world.clientState((state) => {
    state.mcpServers = define('on', 'off');
    Object.assign(state.projects[world.project], {
      mcpServers: define('own', 'own-off'),
      disabledMcpServers: ['off', 'own-off'],
      enabledMcpjsonServers: ['approved'],
      disabledMcpjsonServers: ['refused'],
    });
  });
  await world.memtoll(['trial', ...TASK, '--runs', '1']);
  expect(readdirSync(world.root).filter((name) => name.startsWith('started-'))).toEqual([
    'started-approved',
    'started-on',
    'started-own',
  ]);
});
