import { join } from 'node:path';
import { expect, it } from 'vitest';
import { RULES, testHome } from '../support/sessions.js';
import { abridge, listFindings } from './support.js';

it('finds nothing in sound memory, keeps its hard rules, and says what it cannot know', async () => {
  const place = testHome();
  place.write('src/a.ts', '');
  place.write('package.json', '{"scripts":{"test:unit":"x"}}');
  place.write(
    'CLAUDE.md',
    'Never push to main.\n\nSee `src/a.ts`, `a.ts`, and/or Next.js/Node.js, https://x.test/a/b.md, `src/<name>.ts`, `src/**/*.ts`, `path/to/file.ts`, `dist/x.js`, `other-repo/src/b.rs`, `config/app.local.json`.\n\nRun `npm run test:unit`. Ask @ann about @types/node.\n\nCreate `src/new.ts` first.\n',
  );
  const { exitCode, stdout } = await place.memtoll(['audit']);
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/Nothing to fix.*1 hard rule.*Which sections are used is unknown/s),
  ]);
});

it('finds faults of loading and of the index, and its command mends a cut index', async () => {
  const place = testHome();
  const passage = 'The payment gateway retries three times with jitter before it parks the message for review.';
  place.write('CLAUDE.md', `@gone.md\n\n${passage}\n`);
  place.write('.claude/rules/ts.md', `---\nglobs: "*.ts"\n---\n${passage}\n\n${RULES.replace(/Release.*/, '')}`);
  place.write(
    join(place.memory, 'MEMORY.md'),
    `- [A](a.md)\n- [B](b.md)\n${Array.from({ length: 260 }, (_, at) => `- fact ${at}\n`).join('')}`,
  );
  for (const name of ['a.md', 'data.md']) place.write(join(place.memory, name), 'Topic.');
  const findings = await listFindings(place);
  expect(abridge(findings)).toEqual([
    'dead-import CLAUDE.md:1',
    'dead-link MEMORY.md:2',
    'duplicate ts.md:4',
    'index-cut MEMORY.md:201',
    'orphan-topic data.md:1',
    'unscoped-rule ts.md:2',
  ]);
  expect(findings.slice(0, 2).map(({ rule }) => rule)).toEqual(['unscoped-rule', 'duplicate']);
  const cut = findings.find(({ rule }) => rule === 'index-cut');
  expect(cut.evidence).toContain('62 lines must go');
  await place.memtoll(['split', String(cut.number), '--apply', '--yes']);
  const rest = abridge(findings.filter((each) => each !== cut));
  expect(abridge(await listFindings(place))).toEqual([...rest, 'index-full MEMORY.md:1'].sort());
});

it('finds a secret and never prints it, even from a heading', async () => {
  const place = testHome();
  const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  place.write('CLAUDE.md', `Intro.\n\n## Token ${token}\n\n${RULES.replaceAll('#', '')}`);
  expect(abridge(await listFindings(place))).toEqual(['secret CLAUDE.md:3']);
  for (const format of ['table', 'json', 'markdown'])
    expect((await place.memtoll(['audit', '--format', format], { env: { COLUMNS: '200' } })).stdout).not.toContain(
      token.slice(4, 20),
    );
});

const TABLE = `| Code | Meaning |\n|---|---|\n${Array.from({ length: 80 }, (_, at) => `| E${at} | The queue refused batch ${at} |\n`).join('')}`;
const MEMORY = `# App\n\nA small app.\n\n@gone.md\n\n## Error code reference\n\n${TABLE}`;

it('leads with a move when there is no history, and split takes its number', async () => {
  const place = testHome();
  place.write('CLAUDE.md', MEMORY);
  const findings = await listFindings(place);
  expect(findings).toMatchObject([{ rule: 'movable', group: 'move', savedUsdPerMonth: null }, { rule: 'dead-import' }]);
  expect((await place.json(['split', '1', '--apply', '--yes'])).savedTokens).toBeCloseTo(findings[0].savedTokens, -1);
  expect(abridge(await listFindings(place))).toEqual(['dead-import CLAUDE.md:5']);
});

it('runs the rules that --rule names, and refuses one that does not exist', async () => {
  const place = testHome();
  place.write('CLAUDE.md', MEMORY);
  expect(abridge(await listFindings(place, '--rule', 'secret,dead-import'))).toEqual(['dead-import CLAUDE.md:5']);
  expect(await place.memtoll(['audit', '--rule', 'dead'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/no rule "dead".*dead-import/s),
  });
});

it.each([
  [[{ rule: 'movable' }], ['dead-import']],
  [[{ path: '*.md' }], []],
  [[{ rule: 'dead-import', path: './CLAUDE.md', text: 'gone' }], ['movable']],
  [
    [{ rule: 'dead-import', path: 'docs/' }, { text: 'other' }],
    ['movable', 'dead-import'],
  ],
])('ignores %j', async (ignore, rules) => {
  const place = testHome();
  place.write('CLAUDE.md', MEMORY);
  place.write('.memtoll.json', JSON.stringify({ audit: { ignore } }));
  const { exitCode, stdout } = await place.memtoll(['audit', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ findings: rules.map((rule) => ({ rule })), ignored: 2 - rules.length });
  expect(exitCode).toBe(rules.length > 0 ? 1 : 0);
});

it('names a file that it cannot take apart, and audits the rest, whatever they are called', async () => {
  const place = testHome();
  place.write('CLAUDE.md', `${'> - '.repeat(3000)}x`);
  place.write('.claude/rules/a\nb (*).md', '@gone.md\n\n## A\n\nSee `src/a.ts`.');
  const { findings, warnings } = await place.json(['audit']);
  expect(findings.map(({ rule }) => rule)).toContain('dead-import');
  expect(warnings.join()).toContain('CLAUDE.md');
});

it('shows the sample, with savings in dollars', async () => {
  expect(await testHome().memtoll(['audit', '--demo'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Saves .* tokens per session, .* a month.*bundled sample/s),
  });
});
