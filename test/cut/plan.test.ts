import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { link } from '../e2e/loader.js';
import { APPLY, createShop, SECTIONS, SHOP, snapshot, undo } from './support.js';

const readBriefPlan = async (place) =>
  JSON.parse(/```json\n(.*)\n```/s.exec((await place.memtoll(['trim', '--brief'])).stdout)[1]);

async function runMoves(place, moves) {
  const plan = { ...(await readBriefPlan(place)), moves: moves.map((move) => ({ file: 'CLAUDE.md', ...move })) };
  return place.memtoll(['trim', '--plan', '-', ...APPLY], { input: JSON.stringify(plan) });
}

it('applies a saved plan as it would its own, in another checkout too, and only to the same text', async () => {
  const [place, other] = [createShop(), createShop()];
  const path = join(place.root, 'plan.json');
  const { savedTokens } = await place.json(['trim', '--out', path]);
  const schema = z.fromJSONSchema(JSON.parse((await place.memtoll(['trim', '--schema'])).stdout));
  expect(schema.safeParse(JSON.parse(place.read(path))).error).toBeUndefined();
  expect(await other.json(['trim', '--plan', path, ...APPLY])).toMatchObject({ applied: true, savedTokens });

  place.write('CLAUDE.md', `${SHOP}More.\n`);
  expect(await place.memtoll(['trim', '--plan', path, ...APPLY])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('changed since the plan'),
  });
  expect((await place.memtoll(['trim', '--out', 'CLAUDE.md'])).stderr).toContain('a memory or settings file');
});

it('briefs with numbered lines, bans, repeats, what the repository lacks, and no secret', async () => {
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const twice = 'The till closes its books at three in the morning, every day.';
  const place = createShop(
    `${SECTIONS.title}\n${twice}\n\nNever edit \`src/gone.ts\`, because it is made.\n\nToken: ${secret}\n\n${twice}\n\n${SECTIONS.commands}`,
  );
  const { stdout } = await place.memtoll(['trim', '--brief']);
  expect(stdout).toMatch(/\n3 ~\d+\| A web shop for tea\.\n/);
  for (const note of [
    '7: ban: Never edit `src/gone.ts`\n',
    '7: the repository has no src/gone.ts',
    '9: holds a secret',
    '11: repeats CLAUDE.md:5',
    'src/billing/ (4)',
    '.ts (8)',
    'should stay: everyday commands',
  ])
    expect(stdout).toContain(note);
  expect(stdout).not.toContain(secret);
  expect((await runMoves(place, [{ to: 'rewrite', lines: [7, 9], text: 'Short.' }])).stderr).toContain('hold a secret');
});

it.each([
  ['a bullet', '- a\n- b\n- c\n', [[2, 2]], '- a\n- c\n'],
  ['the first bullet', 'Text:\n\n- a\n- b\n', [[3, 3]], 'Text:\n\n- b\n'],
  [
    'a whole list, item by item',
    'One.\n\n- a\n- b\n\nTwo.\n',
    [
      [3, 3],
      [4, 4],
    ],
    'One.\n\nTwo.\n',
  ],
  ['a row', '| a |\n|---|\n| b |\n| c |\n', [[3, 3]], '| a |\n|---|\n| c |\n'],
  [
    'two paragraphs at the end',
    'One.\n\nTwo.\n\nThree.\n',
    [
      [3, 3],
      [5, 5],
    ],
    'One.\n',
  ],
])('deletes %s tidily', async (_, text, ranges, expected) => {
  const place = createShop(text);
  await runMoves(
    place,
    ranges.map((lines) => ({ to: 'delete', lines })),
  );
  expect(place.read('CLAUDE.md')).toBe(expected);
});

it('rewrites lines with the file’s own line ends, and shows the diff unasked', async () => {
  const place = createShop('\uFEFF# Shop\r\n\r\n- A very long way to say it.\r\n- Last.\r\n');
  const { stdout } = await runMoves(place, [{ to: 'rewrite', lines: [3, 3], text: '- Short.\n- Sweet.\n' }]);
  expect(stdout).toMatch(/-- A very long way to say it\..*\n\+- Short\./);
  expect(place.read('CLAUDE.md')).toBe('\uFEFF# Shop\r\n\r\n- Short.\r\n- Sweet.\r\n- Last.\r\n');
});

it('adds several moves to a document and to a rule that exist, with one pointer and none for the rule', async () => {
  const place = createShop();
  place.write('docs/notes.md', '# Notes\r\n\r\nOld.');
  place.write('.claude/rules/billing.md', '---\npaths: ["src/billing/**"]\n---\nOld rule.\n');
  const before = snapshot(place);
  const toNotes = { to: 'doc', path: 'docs/notes.md', pointer: 'Before a release, read {path}.' };
  await runMoves(place, [
    { ...toNotes, sections: ['Error codes'] },
    { ...toNotes, sections: ['Releasing'] },
    { to: 'rule', sections: ['Billing internals'], paths: ['src/billing/**'], path: '.claude/rules/billing.md' },
  ]);
  const { title, commands, reference, conventions, procedure, detail } = SECTIONS;
  expect(place.read('CLAUDE.md')).toBe(
    [title, commands, '## Error codes\n\nBefore a release, read docs/notes.md.\n', conventions].join('\n'),
  );
  expect(place.read('docs/notes.md')).toBe(`# Notes\n\nOld.\n\n${reference}\n${procedure}`.replaceAll('\n', '\r\n'));
  expect(place.read('.claude/rules/billing.md')).toContain(`Old rule.\n\n${detail}`);
  await undo(place);
  expect(snapshot(place)).toEqual(before);
});

it.each([
  ['- Never push to main.', '- Do not push to main.', []],
  ['- Never push to main, because that deploys.', '- Never push to main.', []],
  ['- Never push to main.', '- Always push to main.', ['ban']],
  ['- Never push to main or release.', '- Never push to main.', ['ban']],
  ['- Never push to main.', '- Never push to main unless it is urgent.', ['ban']],
  ['- Never edit `a/gen.ts` by hand.', '- Never edit generated files by hand.', ['ban', 'fact']],
  ['Never:\n\n- Force a push', 'Tips:\n\n- Force a push', ['ban', 'ban']],
  ['- 禁止直接推送到主分支。', '- 保持简洁。', ['ban']],
  ['- You must always sign each commit.', '- Sign each commit.', []],
  ['- You must always sign each commit.', '- Be careful.', ['rule']],
  ['- Port 8080, see https://example.com/a and run `make all`.', '- Port 80, and run `make all`.', ['fact', 'fact']],
])('judges what is lost when %j becomes %j', async (before, text, kinds) => {
  const place = createShop(`# Shop\n\n${before}\n`);
  const moves = [{ to: 'rewrite', file: 'CLAUDE.md', lines: [3, 2 + before.split('\n').length], text }];
  const { losses } = await place.json(['trim', '--plan', '-'], {
    input: JSON.stringify({ ...(await readBriefPlan(place)), moves }),
  });
  expect(losses.map(({ kind }) => kind)).toEqual(kinds);
});

it('copies the bans of a file whose import becomes a pointer, and lists them when told not to', async () => {
  const place = createShop('# Shop\n\n@docs/db.md\n');
  place.write('docs/db.md', '# Database\n\nIt is large.\n\n- Never drop [a table](tables.md).\n');
  const move = { to: 'pointer', import: 'docs/db.md', when: 'before a query' };
  expect((await runMoves(place, [{ ...move, keep: 'nothing' }])).stdout).toMatch(
    /Bans that no longer load\n +docs\/db.md:5 Never drop/,
  );
  await undo(place);
  await runMoves(place, [move]);
  expect(place.read('CLAUDE.md')).toMatch(
    /before a query\.\n\n\*\*Database\*\*\n\n(It is large\.\n\n)?- Never drop \[a table\]\(docs\/tables.md\)\.\n$/,
  );
});

it('deletes a section until undo, and words a pointer as told', async () => {
  const place = createShop();
  await runMoves(place, [
    { to: 'delete', sections: ['Conventions'] },
    { to: 'doc', sections: ['Error codes'], path: 'notes/faults.md', pointer: 'On a fault,\ngrep @{path}' },
  ]);
  const { title, commands, procedure, detail } = SECTIONS;
  expect(place.read('CLAUDE.md')).toBe(
    [title, commands, '## Error codes\n\nOn a fault, grep `@notes/faults.md`\n', procedure, detail].join('\n'),
  );
  await undo(place);
  expect(place.read('CLAUDE.md')).toBe(SHOP);
});

const doc = (more) => [{ to: 'doc', sections: ['Error codes'], ...more }];

it.each([
  [doc({ path: '../out.md' }), 'where a plan may not write'],
  [doc({ path: '~/out.md' }), 'where a plan may not write'],
  [doc({ path: 'linked/out.md' }), 'where a plan may not write'],
  [doc({ path: '.git/out.md' }), 'where a plan may not write'],
  [doc({ path: 'run.sh' }), 'moves[0].path: must end in .md'],
  [doc({ path: '.claude/commands/a.md' }), 'would load by itself'],
  [doc({ path: 'readme.md' }), 'only in case'],
  [doc({ to: 'rule', paths: ['*.@(ts|tsx)'] }), 'never matches'],
  [[{ to: 'doc', lines: [5, 8] }], 'would split a code block'],
  [[{ to: 'rewrite', lines: [3, 3], text: 'See @README.md' }], 'would import'],
  [[{ to: 'rewrite', lines: [7, 8], text: 'npm test' }], 'leave a code block or a comment open'],
  [[{ to: 'rewrite', lines: [3, 3], text: 'Tea. <!-- ' }], 'leave a code block or a comment open'],
  [[{ to: 'rewrite', lines: [3, 3], text: 'Tea\u001b[8m' }], 'control character'],
  [[{ to: 'rewrite', lines: [900, 901], text: 'Tea' }], 'has no text in lines'],
  [doc({ file: 'README.md' }), 'moves[0]: README.md is not a memory file'],
  [doc({ pointer: 'See elsewhere.' }), 'Put `{path}` in it'],
  [doc({ sections: ['Nope'] }), 'It has: "Shop" (line 1)'],
  [doc({ sections: ['Shop'] }), 'would take the whole file'],
  [doc({ sections: undefined }), 'Say what to move'],
  [doc({ title: 'x' }), 'Unrecognized key: "title"'],
  [doc({ to: 'file' }), 'must be one of doc, skill'],
  [doc({ to: 'skill' }), 'moves[0].name: is missing'],
  [doc({ to: 'skill', name: '../../x' }), 'lower-case letters'],
  [[...doc(), ...doc({ to: 'delete' })], 'would move twice'],
  [[{ to: 'exclude', file: '..' }], 'holds no memory file'],
  [[{ to: 'pointer', import: 'README.md' }], 'has no import'],
])('refuses %j', async (moves, cause) => {
  const place = createShop();
  const outside = join(place.root, 'outside');
  mkdirSync(outside);
  link(place, 'linked', outside);
  place.write('README.md', SECTIONS.reference);
  const before = snapshot(place);
  expect(await runMoves(place, moves)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  expect([snapshot(place), readdirSync(outside)]).toEqual([before, []]);
});

it('does not write through a CLAUDE.md that links out of the project', async () => {
  const place = createShop('# Shop\n');
  link(place, 'CLAUDE.local.md', place.write(join(place.root, 'shared.md'), SHOP));
  expect(await place.json(['trim'])).toMatchObject({
    moves: [],
    warnings: [expect.stringContaining('link to a file outside')],
  });
  expect((await runMoves(place, doc({ file: 'CLAUDE.local.md' }))).stderr).toContain('a plan may not change it');
});

it('never leaves the outer fence of a template behind', async () => {
  const place = createShop(
    '# Shop\n\nText.\n\n```markdown\n1. Run:\n   ```sh\n   make\n   ```\n2. Rest.\n```\n\nMore.\n',
  );
  expect((await runMoves(place, [{ to: 'doc', lines: [3, 10] }])).stderr).toContain('without its partner');
});

it('leaves one dividing line where a section between two is deleted', async () => {
  const place = createShop('# Shop\n\n---\n\n## Old\n\nText.\n\n---\n\n## New\n');
  await runMoves(place, [{ to: 'delete', sections: ['Old'] }]);
  expect(place.read('CLAUDE.md')).toBe('# Shop\n\n---\n\n## New\n');
});
