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

it('briefs with every section, its size and a plan that is valid', async () => {
  const place = createShop();
  expect((await place.memtoll(['trim', '--brief'])).stdout).toMatch(
    /- "Commands": lines 5-11, ~\d+ tokens, should stay: everyday commands/,
  );
  const input = `\`\`\`json\n${JSON.stringify(await readBriefPlan(place))}\n\`\`\`\n`;
  expect((await place.json(['trim', '--plan', '-'], { input })).moves).toHaveLength(3);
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
  [doc({ path: 'README.md' }), 'never overwrites'],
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
