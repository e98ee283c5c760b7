import { expect, it } from 'vitest';
import { findKeptLines } from '../../src/cut/edit/keep.js';
import { parseOutline } from '../../src/markdown/outline.js';

/** In each text, the lines that hold "GONE" are the ones that leave. */
function expectKept(text, keep = 'rules') {
  const outline = parseOutline(`Background, GONE.\n\n---\n\n${text}\n`);
  const kept = findKeptLines(outline, { start: 0, end: outline.lines.length }, keep).lines.map((at) =>
    outline.lines[at].trimEnd(),
  );
  expect(kept.filter(Boolean)).toEqual(text.split('\n').filter((line) => line !== '' && !line.includes('GONE')));
}

it.each([
  'Do **not** edit dist.',
  '- Do\n  not delete the lockfile.',
  'Don’t squash.',
  'You cannot restart the queue.',
  'Ask the owner before a migration.',
  'Schema changes need explicit approval.',
  'Migrations should not be edited.',
  '- No force pushes.',
  '> _Never_ log tokens.',
  'Die Datei darf nicht geändert werden.',
  '密钥必须加密。',
  'Не удаляйте этот файл.',
])('knows %j for a rule', (text) => expectKept(text));

it.each([
  ['its paragraph', 'The script deletes the bucket.\nNever run it locally.'],
  ['the paragraph that it refers to', 'Older, GONE.\n\nThe script deletes the bucket.\n\nNever run it locally.'],
  ['the code that it refers to', 'Reset with:\n\n```sh\nmake reset\n```\n\nNever run this in production.'],
  ['its lead-in', 'On the test database only:\n\n- Always drop all tables.\n- Seed it, GONE.'],
  ['a condition further up', 'On staging only:\n\nLogs are verbose, GONE.\n\nAlways wipe the disk.'],
  ['its parent item', '- Staging\n  - Hosts\n    - Always wipe the disk.\n- Other, GONE'],
  ['its numbered list', '1. Stop the queue.\n2. Always back up.\n3. Migrate.'],
  ['its exception', 'Never edit the lockfile.\n\nExcept during a security fix.\n\nMore, GONE.'],
  ['an exception in the next item', '- Never rebase.\n- Unless the branch is yours.\n- More, GONE.'],
  ['the code that it introduces', 'You must lint before each commit.\n\n```sh\nmake lint\n```\n\nMore, GONE.'],
  ['the list under a bold ban', '**NEVER**\n\n- Commit .env\n- Push to main\n\nMore, GONE.'],
  ['its headings', '### Staging\n\nText, GONE.\n\n#### Disks\n\nAlways wipe a disk.\n\n### Other GONE\n\nText, GONE.'],
  ['all under a forbidding title', '### Forbidden actions\n\n#### Git\n\n- Force-push\n\n### Other GONE'],
  ['its table header', '| Host | Note |\n|---|---|\n| dev | GONE |\n| prod | Never restart |'],
])('keeps a rule with %s', (_, text) => expectKept(text));

it('takes no word in code for a rule', () => expectKept('Set `never` there, GONE.\n\n    # always GONE'));

it('tells a ban from another order, and an order from a weaker rule', () => {
  expectKept('- It cannot be null, GONE.\n- Always tag.\n- Never rename a field.', 'orders');
  expectKept('- Never rename a field.\n- Always tag, GONE.\n- No matter what, GONE.\n- No mocks in tests.', 'bans');
});

it.each([
  ['a comment in commands', '```sh\nmake GONE\n\n# Never run this on prod\nmake wipe\n\nmake GONE\n```'],
  ['a tree', '```\nsrc/\n├── GONE/\n│   └── GONE.ts\n└── api/\n    ├── GONE.ts\n    └── gen/  # do not edit\n```'],
  ['a remark on what a thing is not for', '```\nvendor/  # to learn from, not for copying\n```\n\nMore, GONE.'],
  ['a step', '1. Build.\n2. Ship:\n   ```sh\n   ship # never with --force\n   ```\n3. Rest.\n\nMore, GONE.'],
  ['a row, but not a cell with a cross', '| Host | Backup |\n|---|---|\n| GONE | ❌ |\n| prod | Never restart |'],
])('keeps a ban in %s', (_, text) => expectKept(text, 'bans'));

it.each([
  '- 自由記述の機能は作らない。',
  '| `lock.json` | 自动生成，勿手动编辑 |\n|---|---|',
  '- 값을 직접 전달하지 않음',
  '- 설정 파일은 함부로 지우기 X',
  '- 本番での実行はNG',
  '- Les tests ne touchent pas la base.',
  '- Secrets gehören nicht ins Log.',
  '- Токен не пишем в лог.',
  '- Token asla loglanmaz.',
])('takes any negation outside English for a ban: %s', (text) => expectKept(`${text}\n\nMore, GONE.`, 'bans'));

it.each(['- Calls go through the client, not raw sockets.', '- The core knows no hosts. Keep it that way.'])(
  'keeps a rule that is put as a fact: %s',
  (text) => expectKept(`${text}\n\nMore, GONE.`, 'rules'),
);

it('takes no code span and no product for a cross that forbids', () =>
  expectKept('- Never guess.\n- GONE 파일 `a.json`\n- GONE 크기 x 2', 'bans'));
