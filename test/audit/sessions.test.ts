import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tokensOfText } from '../../src/tokens/estimate.js';
import { RULES, testHome } from '../support/sessions.js';
import { abridge, listFindings, work } from './support.js';

it('finds cut and repeated hook text, an idle server, and a file that every session fetches', async () => {
  const place = testHome();
  place.write('CLAUDE.md', 'Read docs/guide.md.');
  const file_path = place.write('docs/guide.md', 'Guide.');
  work(place, 5, (session) => {
    session
      .toolNames(['mcp__memory__read_graph', 'mcp__mem0__search'])
      .hook('SessionStart', 'big.sh', '<persisted-output>\nPreview');
    for (let turn = 0; turn < 3; turn++)
      session.prompt('Go.').hook('UserPromptSubmit', 'nag.sh', 'Remember the style.').reply();
    session.use('Read', { file_path }, 'Guide.').use('mcp__mem0__search', {}, 'Found.');
  });
  expect(abridge(await listFindings(place))).toEqual([
    'always-fetched guide.md',
    'hook-cut hook:SessionStart big.sh',
    'hook-repeated hook:UserPromptSubmit nag.sh',
    'idle-server mcp:memory',
  ]);
});

it.each([
  ['Bash', { command: 'grep E42: docs/errors.md' }],
  ['Bash', { command: 'sed -n 42p docs/errors.md' }],
  ['Grep', { pattern: 'E42', path: 'docs/errors.md', output_mode: 'content' }],
  ['Read', { file_path: 'docs/errors.md', offset: 42, limit: 1 }],
])('does not advise loading a file of which %s takes one line', async (tool, input) => {
  const place = testHome();
  place.write('CLAUDE.md', 'Error codes are in docs/errors.md.');
  place.write('docs/errors.md', RULES);
  work(place, 5, (session) => session.prompt('Why?').use(tool, input, '- E42: refused.'));
  expect(await listFindings(place)).toEqual([]);
});

it('does not move a section whose commands run, though no reply quotes it', async () => {
  const place = testHome();
  const scripts = ['db:migrate', 'db:seed', 'icons:sync', ...Array.from({ length: 20 }, (_, at) => `job:n${at}`)];
  const items = scripts.map((name) => `- \`npm run ${name}\` performs the usual routine for this workspace.\n`);
  place.write('CLAUDE.md', `# App\n\nA small app.\n\n## Toolbox\n\n${items.join('')}`);
  work(place, 6, (session) => session.prompt('Go.').use('Bash', { command: 'npm run db:seed' }, 'ok'));
  expect(await listFindings(place)).toEqual([]);
});

describe.each([
  [
    'English',
    'Invoices pass the gateway, then the reconciler, then the ledger.',
    'The reconciler reads the ledger after the gateway.',
    'Penguins migrate across glaciers toward estuaries.',
  ],
  [
    'Chinese',
    '发票经过支付网关之后进入对账系统，最后写入数据库。',
    '发票先到支付网关，再写入数据库。',
    '企鹅穿越冰川前往河口寻找磷虾。',
  ],
  [
    'Japanese',
    '請求書は決済ゲートウェイを通って台帳に記録される。',
    '決済の後で台帳に記録します。',
    'ペンギンは氷河を越えて河口へ移動する。',
  ],
  [
    'Russian',
    'Счета проходят через платёжный шлюз и попадают в реестр сверки.',
    'Смотрите реестры сверки у платёжного шлюза.',
    'Пингвины мигрируют через ледники к устьям рек.',
  ],
])('signs of use in %s', (_, usedLine, reply, idleLine) => {
  const section = (title, line) =>
    `## ${title}\n\n${Array.from({ length: 20 }, (_, at) => `- ${at} ${line}\n`).join('')}\n`;
  const text = `# App\n\n${section('Billing', usedLine)}${section('Birds', idleLine)}`;

  it('moves a section used in fewer than one session in four, and not one used in one in four', async () => {
    const place = testHome();
    place.write('CLAUDE.md', text);
    work(place, 8, (session, at) => {
      session.prompt('How?').reply({ text: at < 2 ? reply : 'So.' });
      // An echo of the question, and a turn that writes memory, are no signs.
      if (at > 0)
        session.prompt('Save.').use('Write', { file_path: join(place.memory, 'a.md'), content: idleLine }, 'ok');
      session.prompt(at === 0 ? 'Birds?' : idleLine).reply({ text: idleLine });
    });
    const findings = await listFindings(place);
    expect(findings).toMatchObject([
      {
        title: '"Birds"',
        command: expect.stringMatching(/^memtoll split \d$/),
        replayed: { sessions: 8, usedIn: 1, rung: 'read' },
      },
    ]);
    const { savedTokens } = await place.json(['split', '1', '--model', 'claude-opus-4-8']);
    expect(Math.abs(findings[0].savedTokens - savedTokens)).toBeLessThanOrEqual(1);
  });
});

it('does not judge a section that the sessions were never sent', async () => {
  const place = testHome();
  place.write('CLAUDE.md', 'Short.');
  work(place, 6, () => {});
  place.write('CLAUDE.md', RULES);
  expect(await listFindings(place)).toEqual([]);
});

it('counts the sessions of every worktree, and of folders given to --from', async () => {
  const [place, elsewhere] = [testHome(), testHome()];
  place.write('CLAUDE.md', 'Short.');
  place.git('init', '-q');
  place.git('add', '-A');
  place.git('commit', '-qm', 'start');
  const worktree = join(place.root, 'branch');
  place.git('worktree', 'add', '-q', worktree);
  work(place, 1, () => {});
  work(place, 2, () => {}, { id: 'branch', cwd: worktree });
  elsewhere.save(elsewhere.started('far', 1, { cwd: place.project, at: Date.now() - 1000 }));
  const count = async (...args) => (await place.json(['audit', ...args])).sessions;
  expect([await count(), await count(worktree), await count('--from', elsewhere.claude)]).toEqual([3, 3, 4]);
});

it('names a hook and quotes it, with no secret', async () => {
  const place = testHome();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  place.write('CLAUDE.md', '# App');
  work(place, 1, (session) => {
    for (let turn = 0; turn < 3; turn++)
      session
        .prompt('Go.')
        .hook('UserPromptSubmit', 'nag.sh', `\n${'Log in. '.repeat(10)}${token} now.\nMore.`)
        .reply();
  });
  expect(await listFindings(place)).toMatchObject([
    {
      title: 'The hook UserPromptSubmit nag.sh repeats the same text',
      evidence: expect.stringMatching(/^It prints "(Log in\. ){10}\[secret\] now\."/),
    },
  ]);
});

it('prices omitClaudeMd for a custom agent that carries much, until it is set', async () => {
  const place = testHome();
  place.write('CLAUDE.md', RULES.repeat(6));
  const agent = place.write('.claude/agents/finder.md', '---\nname: finder\ndescription: Finds.\n---\nFind.');
  work(place, 3, (session, at) => {
    session.prompt('Go.').reply();
    const run = place.writer(`s${at}`, { agentId: `a${at}`, at: Date.now() - 60_000 });
    run
      .launch([{ ...place.claudeMd, text: place.read('CLAUDE.md') }])
      .prompt('Find.')
      .reply();
    place.write(place.save(run).replace('.jsonl', '.meta.json'), '{"agentType":"finder"}');
  });
  const [finding] = await listFindings(place, '--rule', 'agent-memory');
  expect([finding.path, finding.evidence.includes('3 runs'), finding.savedUsdPerMonth > 0]).toEqual([
    agent,
    true,
    true,
  ]);
  place.write(agent, '---\nname: finder\ndescription: Finds.\nomitClaudeMd: true\n---\nFind.');
  expect(await listFindings(place, '--rule', 'agent-memory')).toEqual([]);
});

it('takes the cost of fetching moved text off its replayed saving', async () => {
  const lines = Array.from(
    { length: 20 },
    (_, at) => `- ${at} Penguins migrate across glaciers toward estuaries.\n`,
  ).join('');
  async function replay(uses) {
    const place = testHome();
    place.write('CLAUDE.md', `# App\n\n## Birds\n\n${lines}`);
    work(place, 8, (session, at) =>
      session.prompt('How?').reply({ text: at < uses ? 'Penguins migrate across glaciers.' : 'So.' }),
    );
    return (await listFindings(place))[0].replayed;
  }
  const [idle, used] = [await replay(0), await replay(1)];
  // Each of the eleven requests of the session that used the text carries it again, with the call that read it.
  const fetchedTokens = tokensOfText(`## Birds\n\n${lines}`, 'claude-opus-4-8') + 80;
  expect([used.usedIn, idle.carriedTokens - used.carriedTokens]).toEqual([1, 11 * fetchedTokens]);
  expect(used.costUsd).toBeLessThan(idle.costUsd);
});
