// trim --claude against a stand-in for `claude`. test/e2e/trim.test.ts runs it against the real client.
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { APPLY, createShop } from './support.js';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const TEXT = `# Shop\n\nIt is really quite important that you run \`make check\`.\n\n- Never push to main.\n- Token: ${SECRET}\n`;
const REWRITE = { to: 'rewrite', file: 'CLAUDE.md', lines: [3, 3], text: 'Run `make check`.' };
const DROP_BAN = { to: 'delete', file: 'CLAUDE.md', lines: [5, 5] };
const INVALID = { ...REWRITE, lines: [70, 80] };

const answer = (moves) => [
  { type: 'result', subtype: 'success', is_error: false, structured_output: { moves }, total_cost_usd: 0.25 },
];
const fail = (error, result) => [
  { type: 'assistant', error },
  { type: 'result', subtype: 'success', is_error: true, result },
];

function withClaude(...answers) {
  const place = createShop(TEXT);
  const log = join(place.root, 'calls.jsonl');
  const script = `#!${process.execPath}
const fs = require('node:fs');
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ args: process.argv.slice(2), files: fs.readdirSync('.'), prompt: fs.readFileSync(0, 'utf8') }) + '\\n');
const count = fs.readFileSync(${JSON.stringify(log)}, 'utf8').trim().split('\\n').length;
for (const event of ${JSON.stringify(answers)}[count - 1]) console.log(JSON.stringify(event));`;
  chmodSync(place.write(join(place.root, 'bin/claude'), script), 0o755);
  place.env.PATH = join(place.root, 'bin') + delimiter + place.env.PATH;
  const listCalls = () => (existsSync(log) ? place.read(log).trim().split('\n').map(JSON.parse) : []);
  return { place, listCalls };
}

it('says what it sends and asks first, and sends nothing on a no', async () => {
  const { place, listCalls } = withClaude(answer([REWRITE]));
  const { stderr } = await place.memtoll(['trim', '--claude'], { input: 'n\n' });
  expect(stderr).toMatch(/This sends CLAUDE\.md, with secrets masked.*\n.*roughly \$0\.\d+ .*\nSend it\?/);
  expect(listCalls()).toEqual([]);
  await place.memtoll(['trim', '--claude', '--apply'], { input: 'y\ny\n' });
  expect(place.read('CLAUDE.md')).toContain('\nRun `make check`.\n');
});

it('asks once, from an empty folder with no tools, keeps the plan, and skips the move that loses a ban', async () => {
  const { place, listCalls } = withClaude(answer([REWRITE, DROP_BAN]), answer([]));
  const { stdout } = await place.memtoll(['trim', '--claude', '--yes', '--model', 'sonnet', '--target', '50%']);
  expect(stdout).toMatch(/1 move is skipped.*\n +CLAUDE.md:5 Never push to main/);
  expect(place.read('CLAUDE.md')).toBe(TEXT);
  const [{ args, files, prompt }] = listCalls();
  expect([args[args.indexOf('--tools') + 1], args.at(-1), files]).toEqual(['', 'sonnet', []]);
  expect([prompt.includes(SECRET), prompt.includes('Aim for')]).toEqual([false, true]);

  expect(await place.json(['trim', '--claude', ...APPLY])).toMatchObject({
    applied: true,
    losses: [],
    skipped: [{ move: DROP_BAN }],
  });
  expect(place.read('CLAUDE.md')).toBe(TEXT.replace(/It is .*/, REWRITE.text));
  expect(listCalls()).toHaveLength(1);
  await place.memtoll(['undo', '--yes']);
  expect(place.read('CLAUDE.md')).toBe(TEXT);
});

it('asks again when a file has changed, or with --again', async () => {
  const { place, listCalls } = withClaude(answer([REWRITE]), answer([REWRITE]), answer([REWRITE]));
  await place.memtoll(['trim', '--claude', '--yes']);
  await place.memtoll(['trim', '--again', '--yes']);
  place.write('CLAUDE.md', `${TEXT}- More.\n`);
  await place.memtoll(['trim', '--claude', '--yes']);
  expect(listCalls()).toHaveLength(3);
});

it('sends an invalid plan back once with its faults', async () => {
  const { place, listCalls } = withClaude(answer([INVALID]), answer([REWRITE, { ...REWRITE, lines: [6, 6] }]));
  expect(await place.json(['trim', '--claude', '--yes'])).toMatchObject({
    moves: [{ lines: [3, 3] }],
    warnings: [expect.stringMatching(/left out\. moves\[1\]: .* hold a secret/)],
  });
  expect(listCalls()[1].prompt).toContain('moves[0]: CLAUDE.md has no text in lines 70-80');
});

it.each([
  ['refused twice', [answer([INVALID]), answer([{ to: 'hide' }])]],
  ['not logged in', [fail('authentication_failed', 'Invalid API key')]],
  ['has reached a limit', [fail('rate_limit', 'Resets at 5pm')]],
  ['gave no plan', [[]]],
])('says "%s", and changes nothing', async (cause, answers) => {
  const { place } = withClaude(...answers);
  expect(await place.memtoll(['trim', '--claude', ...APPLY])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(place.read('CLAUDE.md')).toBe(TEXT);
});

it('names a missing claude', async () => {
  const place = createShop(TEXT);
  const { stderr } = await place.memtoll(['trim', '--claude', '--yes'], { env: { PATH: place.root } });
  expect(stderr).toContain('"claude" is not on the PATH');
});
