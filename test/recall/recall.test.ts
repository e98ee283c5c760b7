import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { splitPassages } from '../../src/recall/passages.js';
import { search } from '../../src/recall/search.js';
import { tokensOfText } from '../../src/tokens/estimate.js';
import { repeat } from '../cut/support.js';
import { testHome } from '../support/sessions.js';

const FILLER = repeat(40, (at) => `## Host ${at}\n\nHost ${at} serves the catalogue on weekdays.\n`);
const REFUNDS = '## Refunds\n\nRefunds are retried by the ledger worker\nat 03:00.\n';

const rank = (texts, question) =>
  search(
    Object.entries(texts).flatMap(([path, text]) => splitPassages({ path, text })),
    question,
  ).passages.map(({ text }) => text);

it.each([
  ['another form of a word', 'Who retries a payment?', 'Payments are retried by the worker.'],
  ['Chinese', '退款什么时候重试？', '每天凌晨三点重试退款。'],
  ['Japanese', '返金はいつ再試行されますか', '返金は毎朝三時に再試行する。'],
  ['Russian', 'Когда повторяют возвраты?', 'Возврат повторяется в три часа.'],
  ['a date', 'What happened on 7 March?', 'On 2026-03-07 it was moved.'],
])('finds %s', (_, question, answer) => {
  expect(rank({ '/a.md': `${FILLER}\n# Other\n\n${answer}\n` }, question)[0]).toBe(answer);
});

it('counts the name of a file and its headings, and ranks rare words first', () => {
  const notes = {
    '/queue.md': 'It is on port 1.\n',
    '/b.md': '# Webhook\n\nIt is on port 2.\n',
    '/c.md': 'It is on port 3.\n',
  };
  expect(rank(notes, 'port of the webhook')[0]).toBe('It is on port 2.');
  expect(rank(notes, 'port of the queue')[0]).toBe('It is on port 1.');
  expect(rank(notes, 'What is it?')).toEqual([]);
});

it.each([
  ['plain', (text) => text],
  ['BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('prints verbatim lines under their place, from a %s note, and stores nothing', async (_, save) => {
  const place = testHome();
  place.write('notes/shop.md', save(`${REFUNDS}\n\`\`\`sh\n# Not a heading\n\`\`\`\n${FILLER}`));
  const { stdout } = await place.memtoll(['recall', 'When is a refund retried?', 'notes']);
  expect(stdout).toBe(
    'notes/shop.md:3 Refunds\nRefunds are retried by the ledger worker\nat 03:00.\n\n```sh\n# Not a heading\n```',
  );
  expect(existsSync(join(place.claude, 'memtoll'))).toBe(false);
});

it('makes no passage of a horizontal rule', () => {
  const passages = splitPassages({ path: 'a.md', text: '# Deploys\n\n---\n\nShip on Friday.\n\n* * *\n' });
  expect(passages.map(({ text }) => text)).toEqual(['Ship on Friday.']);
});

it('keeps within its budget, also when the best line alone is too long', async () => {
  const place = testHome();
  place.write(
    'a.md',
    `${FILLER}\n${'Words go on here. '.repeat(100)}The zebra is in Oslo. ${'More words follow. '.repeat(50)}\n`,
  );
  for (const question of ['catalogue host', 'zebra']) {
    const { stdout } = await place.memtoll(['recall', question, 'a.md', '--budget', '120']);
    expect(tokensOfText(stdout, 'claude-opus-5-6')).toBeLessThanOrEqual(120);
    expect(stdout).toContain(question === 'zebra' ? 'The zebra is in Oslo.' : 'serves the catalogue');
  }
});

it('searches auto memory and what memory points to, but a repository cannot point it elsewhere', async () => {
  const place = testHome();
  place.write('CLAUDE.md', 'The walrus is loaded. See `docs/a.md` and `../secret.md`.');
  for (const path of ['docs/a.md', 'docs/unnamed.md', '../secret.md', join(place.memory, 'b.md')])
    place.write(path, 'A walrus.');
  const { excerpts } = await place.json(['recall', 'walrus']);
  expect(excerpts.map(({ path }) => path).sort()).toEqual([
    join(place.memory, 'b.md'),
    join(place.project, 'docs/a.md'),
  ]);
  expect(await place.memtoll(['recall', 'zebra'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('No match in 2 notes'),
  });
});

it('masks secrets and terminal controls, and reads nothing but notes', async () => {
  const place = testHome();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  place.write('a.md', `# Deploy ${token}\n\nThe deploy key is ${token}\u001b[2J.\n`);
  expect((await place.memtoll(['recall', 'deploy key', 'a.md'])).stdout).toBe(
    'a.md:3 Deploy [secret]\nThe deploy key is [secret]\uFFFD[2J.',
  );
  expect((await place.memtoll(['recall', '--map', 'a.md'])).stdout).toMatch(/^1-3 ~\d+ # Deploy \[secret\]$/);
  place.write('.env', 'KEY=deploy');
  expect(await place.memtoll(['recall', 'deploy', '.env'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is no note'),
  });
  expect((await place.memtoll(['recall', 'deploy', 'key'])).stderr).toContain('Put the question in quotes');
});

it('searches what was said in this project’s sessions, and no tool output', async () => {
  const place = testHome();
  const [here, there] = [place.writer('here'), place.writer('there', { cwd: join(place.root, 'other') })];
  here
    .prompt('Pick a queue.')
    .use('Bash', { command: 'ls' }, 'Kafka output')
    .reply({ text: 'NATS, since Kafka needs three brokers.' });
  there.prompt('Kafka it is.').reply();
  for (const session of [here, there]) place.save(session);
  expect((await place.json(['recall', 'why not Kafka', '--sessions'])).excerpts).toMatchObject([
    { text: 'NATS, since Kafka needs three brokers.', session: 'here', date: '2026-06-10' },
  ]);
  expect((await place.memtoll(['recall', 'queue', '--sessions'])).stdout).toContain(
    '2026-06-10 you, claude --resume here\nPick a queue.',
  );
});
