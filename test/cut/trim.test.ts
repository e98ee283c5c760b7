import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { work } from '../audit/support.js';
import { link } from '../e2e/loader.js';
import { APPLY, createShop, makeTable, repeat, SECTIONS, SHOP, snapshot, undo } from './support.js';

const listMoves = async (place, ...args) =>
  (await place.json(['trim', ...args])).moves.map(({ title, to }) => `${title}: ${to}`);
const withSection = (section) => createShop([SECTIONS.title, SECTIONS.commands, section].join('\n'));
const USUAL = ['Error codes: doc', 'Releasing: skill', 'Billing internals: rule'];

it('sends each kind of text its own way, verbatim, and one undo takes back the lot', async () => {
  const place = createShop();
  const before = snapshot(place);
  expect(await listMoves(place)).toEqual(USUAL);
  expect(snapshot(place)).toEqual(before);

  const { applied, savedTokens, afterTokens } = await place.json(['trim', ...APPLY]);
  expect(place.read('docs/agents/error-codes.md')).toBe(SECTIONS.reference);
  expect(place.read('.claude/rules/billing-internals.md')).toBe(
    `---\npaths:\n  - "src/billing/**"\n---\n\n${SECTIONS.detail}`,
  );
  expect(place.read('.claude/skills/releasing/SKILL.md')).toBe(
    `---\nname: releasing\ndescription: "Releasing in this project. Use before releasing or publishing."\n---\n\n${SECTIONS.procedure}`,
  );
  for (const kept of [SECTIONS.title, SECTIONS.commands, SECTIONS.conventions])
    expect(place.read('CLAUDE.md')).toContain(kept);

  // What is left of the promise is the skill's description.
  const again = await place.json(['trim']);
  expect([applied, savedTokens > 1000, again.moves]).toEqual([true, true, []]);
  expect(afterTokens - again.beforeTokens).toBeGreaterThan(10);
  expect(afterTokens - again.beforeTokens).toBeLessThan(35);
  await undo(place);
  expect([snapshot(place), existsSync(join(place.project, '.claude'))]).toEqual([before, false]);
});

it.each([
  ['a BOM and CRLF', `\uFEFF${SHOP.replaceAll('\n', '\r\n')}`],
  ['more blank lines', SHOP.replaceAll('\n\n', '\n\n\n')],
  ['no last line end', SHOP.trimEnd()],
  ['front matter', `---\nname: shop\n---\n${SHOP}`],
])('plans the same for a file with %s', async (_, text) => {
  const place = createShop(text);
  expect(await listMoves(place)).toEqual(USUAL);
  expect((await place.memtoll(['trim', '--brief'])).stdout).toContain('should stay: everyday commands');
});

it.each([
  ['the only lint command', `## Reference\n\nRun \`ruff check\`.\n\n${makeTable('fault')}`],
  ['a table under a forbidding title', `## Forbidden calls\n\n${makeTable('call')}`],
  ['a generated block', `<!-- BEGIN api -->\n## API\n\n${makeTable('route')}\n<!-- END api -->\n`],
  [
    'a section around a generated block',
    `## API\n\n<!-- api:start -->\n${makeTable('route')}\n<!-- api:end -->\n\nMore.\n`,
  ],
  [
    'right and wrong examples',
    `## Loops\n\n\`\`\`ts\n// WRONG\n${repeat(30, (at) => `for (const item${at} of items) push(item${at});`)}\`\`\`\n`,
  ],
  [
    'prose in a language it does not know',
    `## Kurallar\n\n${repeat(90, () => 'Her zaman kısa ve açık cümleler kur, gereksiz söz söyleme.')}`,
  ],
])('leaves %s', async (_, section) => {
  expect(await listMoves(withSection(section))).toEqual([]);
});

it('moves the section before a generated block without its marker, and keeps a copy of an order', async () => {
  const generated = '<!-- BEGIN tool -->\n## Tool\n\nText.\n<!-- END tool -->\n';
  const place = withSection(`${SECTIONS.reference}\nNever reuse a retired code.\n\n${generated}`);
  await place.memtoll(['trim', ...APPLY]);
  expect(place.read('CLAUDE.md')).toContain(`on Error codes.\n\nNever reuse a retired code.\n\n${generated}`);
  expect(place.read('docs/agents/error-codes.md')).toBe(`${SECTIONS.reference}\nNever reuse a retired code.\n`);
});

it('gives short neighbours one file and one pointer', async () => {
  const sections = ['Colours', 'Sizes'].map((title) => `## ${title}\n\n${makeTable(title, 8)}`).join('\n');
  const place = withSection(sections);
  await place.memtoll(['trim', ...APPLY]);
  expect(place.read('CLAUDE.md')).toMatch(
    /\n## Colours · Sizes\n\nFor details, see `docs\/agents\/colours-sizes.md`: read it before you work on Colours or Sizes.\n$/,
  );
  expect(place.read('docs/agents/colours-sizes.md')).toBe(sections);
});

it('writes the pointer in the language of the file', async () => {
  const place = createShop(
    `# 商店\n\n卖茶叶的网上商店。\n\n## 错误码\n\n| 名称 | 含义 |\n|---|---|\n${repeat(30, (at) => `| \`E${at}\` | 账本中的第 ${at} 号错误 |`)}`,
  );
  await place.memtoll(['trim', ...APPLY]);
  expect(place.read('CLAUDE.md')).toContain('错误码 时，阅读 `docs/agents/错误码.md`');
});

it('uses only documents for a file that other agents read, and says that they do', async () => {
  const place = createShop();
  link(place, 'AGENTS.md', 'CLAUDE.md');
  const { moves, warnings } = await place.json(['trim']);
  expect([moves.map(({ to }) => to), warnings]).toEqual([
    ['doc', 'doc', 'doc'],
    [expect.stringContaining('through AGENTS.md')],
  ]);
});

it('turns an import of reference into a pointer, and leaves an import of rules', async () => {
  const place = createShop(
    `${SECTIONS.title}\n${SECTIONS.commands}\nSee @README.md for more.\n\n@docs/codes.md\n@docs/style.md\n`,
  );
  place.write('README.md', `# Shop\n\n${makeTable('page')}`);
  place.write('docs/codes.md', `# Error codes\n\n${makeTable('fault')}`);
  place.write('docs/style.md', `# Style\n\n${SECTIONS.conventions}`);
  const { afterTokens } = await place.json(['trim', ...APPLY]);
  expect(place.read('CLAUDE.md')).toMatch(
    /See `README.md` for more.\n\n- For Error codes, see `docs\/codes.md`: .*\n@docs\/style.md\n$/,
  );
  expect((await place.json(['trim'])).beforeTokens).toBe(afterTokens);
});

it('excludes shipped templates, keeps the other settings, and leaves guidance about templates', async () => {
  const place = withSection('');
  const settings = '{\n\t"model": "opus"\n}\n';
  place.write('.claude/settings.json', settings);
  for (const path of ['cli/templates/go/CLAUDE.md', 'cli/templates/js/CLAUDE.md', 'web/templates/CLAUDE.md'])
    place.write(path, 'Text.');
  await place.memtoll(['trim', ...APPLY]);
  expect(JSON.parse(place.read('.claude/settings.json'))).toEqual({
    model: 'opus',
    claudeMdExcludes: ['**/cli/templates/go/CLAUDE.md', '**/cli/templates/js/CLAUDE.md'],
  });
  await undo(place);
  expect(place.read('.claude/settings.json')).toBe(settings);
});

it('goes further for a target, boldest last, and says when it cannot be reached', async () => {
  const place = createShop(
    `${SHOP}\n## Tea\n\n${repeat(14, (at) => `Leaves of harvest ${at} come from the northern hills.`)}`,
  );
  const safe = await place.json(['trim']);
  const { moves, warnings } = await place.json(['trim', '--target', String(safe.afterTokens - 100)]);
  expect([moves.map(({ title }) => title).at(-1), moves.at(-1).why, warnings]).toEqual([
    'Tea',
    'bolder: background',
    [],
  ]);
  const { plan, warnings: unreached } = await place.json(['trim', '--target', '99%']);
  expect(unreached).toEqual([expect.stringContaining('do not reach the target')]);
  expect(JSON.stringify(plan)).not.toMatch(/Commands|Conventions/);
  expect((await place.memtoll(['trim', '--target', '50'])).stderr).toContain('such as 50%');
});

it('changes nothing without a yes, and shows what the loader could not read', async () => {
  const place = createShop();
  link(place, '.claude/rules/gone.md', 'nowhere.md');
  const { exitCode, stdout } = await place.memtoll(['trim', '--apply'], { input: 'n\n' });
  expect([exitCode, stdout.includes('gone.md'), place.read('CLAUDE.md')]).toEqual([0, true, SHOP]);
});

describe('history overrules shape', () => {
  const tools = `## Data jobs\n\n${repeat(25, (at) => `- \`make job${at}\` refreshes it.`)}`;

  it.each([
    [
      'running its commands',
      tools,
      (session) => session.prompt('Go.').use('Bash', { command: 'cd x && make job3 -j2' }, 'ok'),
    ],
    [
      'touching its files',
      SECTIONS.detail,
      (session, place) =>
        session.prompt('Go.').use('Read', { file_path: join(place.project, 'src/billing/part1.ts') }, 'x'),
    ],
  ])('%s is use', async (_, section, act) => {
    const place = withSection(section);
    expect(await listMoves(place)).toHaveLength(1);
    work(place, 8, (session, at) => at < 2 && act(session, place));
    expect(await listMoves(place)).toEqual([]);
  });

  it('moves idle prose that shape would leave, but never idle conventions', async () => {
    const place = withSection(
      `${SECTIONS.conventions}\n## Birds\n\n${repeat(14, () => 'Penguins migrate across glaciers toward estuaries.')}`,
    );
    expect(await listMoves(place)).toEqual([]);
    work(place, 5, () => {});
    expect((await place.json(['trim'])).moves).toMatchObject([{ title: 'Birds', why: 'no sign of use in 5 sessions' }]);
  });
});

it("carries out any of its moves by the audit's number, in any order", async () => {
  const [byNumber, atOnce] = [createShop(), createShop()];
  const { findings } = await byNumber.json(['audit', '--all']);
  for (const { number } of findings.filter(({ group }) => group === 'move').reverse())
    await byNumber.memtoll(['split', String(number), ...APPLY]);
  await atOnce.memtoll(['trim', ...APPLY]);
  expect(Object.values(snapshot(byNumber)).sort()).toEqual(Object.values(snapshot(atOnce)).sort());
});

const WORDY = 'It is kept apart so that each part can be tried alone with few stand-ins. ';

it.each([
  [
    'one step of several',
    `## Step 1: Plan\n\nThink.\n\n## Step 2: Error codes\n\n${repeat(25, (at) => `- \`fault_${at}\` is the fault numbered ${at}`)}`,
  ],
  [
    'a design with a rule among its sentences',
    `## Architecture\n\n${repeat(12, (at) => `- All prompts of kind ${at} go through \`ui${at}.py\`, which keeps them testable.`)}- Tokens must be hashed.\n`,
  ],
  [
    'a table in a language whose bans it does not know',
    `## Hata kodları\n\n| Kod | Açıklama |\n|---|---|\n${repeat(25, (at) => `| \`E${at}\` | Kullanıcı şifresi günlüğe yazılmaz |`)}`,
  ],
  [
    'an index of documents',
    `## Features\n\n| Feature | Guide |\n|---|---|\n${repeat(20, (at) => `| Feature ${at} | [Guide](docs/feature-${at}.md) |`)}`,
  ],
  [
    'a list of what holds everywhere',
    `## Schema\n\n- Every table has \`tenant_id\`\n- All queries filter by it\n${repeat(12, (at) => `- \`role_${at}\` is role ${at} of a tenant`)}`,
  ],
  ['a pattern to follow', `## Module pattern\n\n${makeTable('part')}`],
  ['the agents to hand tasks to', `## Available agents\n\n${makeTable('agent')}`],
  ['a table of contents', `## Contents\n\n${repeat(30, (at) => `- [Part number ${at} of the file](#part-${at})`)}`],
  ['reminders after a dividing line', `${SECTIONS.reference}\n---\n\nKeep each change small.\n\nThat is all.\n`],
  [
    'the only test command, of a tool that it does not know',
    `## Forge\n\n${repeat(25, (at) => `- \`fg task${at}\` does job ${at} of the toolchain`)}- \`fg test\` runs the tests\n`,
  ],
])('keeps %s, under --target too', async (_, section) => {
  const place = createShop(`${SECTIONS.title}\n## Overview\n\nTea.\n\n${section}`);
  expect((await place.json(['trim', '--target', '90%'])).moves).toEqual([]);
});

it('makes a rule of a convention whose title names a file type, and keeps its ban loaded', async () => {
  const place = withSection(`## SQL style\n\n${repeat(8, () => `- Prefer a view. ${WORDY}`)}- Never drop a table.\n`);
  place.write('db/a.sql', '');
  const { moves, losses } = await place.json(['trim', ...APPLY]);
  expect([moves.map(({ to }) => to), losses]).toEqual([['rule'], []]);
  expect(place.read('.claude/rules/sql-style.md')).toContain('"**/*.sql"');
  expect(place.read('CLAUDE.md')).toMatch(
    /## SQL style\n\n.*before working on `\*\*\/\*.sql`\.\n\n- Never drop a table\.\n$/,
  );
});

it('points to a manual that a tool installs, with its ban, and cuts nothing out of it', async () => {
  const place = withSection('## Tickets\n\n@.ticketeer/CLAUDE.md\n');
  const manual = `# Ticketeer guide\n\n${SECTIONS.reference}\n## Notes\n\n- Never edit \`tickets.json\` by hand.\n`;
  place.write('.ticketeer/CLAUDE.md', manual);
  await place.memtoll(['trim', ...APPLY]);
  expect(place.read('.ticketeer/CLAUDE.md')).toBe(manual);
  expect(place.read('CLAUDE.md')).toMatch(
    /read it before you use that tool\.[\s\S]*- Never edit `tickets.json` by hand\.\n$/,
  );
});

it('cuts an AGENTS.md that memory orders read first', async () => {
  const place = createShop('Before any other step, you must read AGENTS.md.\n');
  place.write('AGENTS.md', [SECTIONS.title, SECTIONS.commands, SECTIONS.reference].join('\n'));
  expect(await place.json(['trim'])).toMatchObject({
    moves: [{ title: 'Error codes', to: 'doc' }],
    warnings: expect.arrayContaining([expect.stringContaining('orders AGENTS.md read first')]),
  });
});

it('allows reading moved text from a subfolder, and from any project for the user’s own file', async () => {
  const place = createShop();
  place.git('init', '-q');
  await place.memtoll(['trim', 'src/cart', ...APPLY]);
  expect(JSON.parse(place.read('.claude/settings.local.json')).permissions.allow).toEqual([
    `Read(/${place.project}/docs/agents/*.md)`,
  ]);
  place.write(join(place.claude, 'CLAUDE.md'), [SECTIONS.title, SECTIONS.reference].join('\n'));
  await place.memtoll(['trim', '--user', ...APPLY]);
  expect(JSON.parse(place.read(place.settingsPath)).permissions.allow).toEqual([`Read(/${place.claude}/docs/*.md)`]);
});

it('moves a long example, and keeps the sentence that it illustrates', async () => {
  const code = `\`\`\`ts\n${repeat(30, (at) => `await checkUsage(user, limit${at});`)}\`\`\`\n`;
  const place = withSection(`## Rate limits\n\nEvery route checks the usage of its user first:\n\n${code}`);
  await place.memtoll(['trim', '--target', '90%', ...APPLY]);
  expect(place.read('CLAUDE.md')).toMatch(
    /its user first:\n\nFor the example, see `\S+`: read it before you write code that this section covers\.\n$/,
  );
  expect(place.read('docs/agents/rate-limits-example.md')).toBe(code);
});

it('points to an imported specification, and keeps its orders loaded', async () => {
  const place = withSection('The whole design is in @SPEC.md.\n');
  place.write(
    'SPEC.md',
    `# Shop\n\n## Schema\n\n${makeTable('column')}\n## Hard rules\n\n- Never store a card number, not even in a log.\n`,
  );
  const { moves, losses } = await place.json(['trim', ...APPLY]);
  expect([moves.map(({ to }) => to), losses]).toEqual([['pointer'], []]);
  expect(place.read('CLAUDE.md')).toContain('Never store a card number');
});

it.each([
  ['one part of the code', 0, ['rule']],
  ['most of the code', 9, []],
])('makes a rule of a design only if the files that it names are %s', async (_, more, kinds) => {
  const lines = repeat(
    12,
    (at) => `- Tariff ${at} goes through \`billing/part${at % 4}.ts\`, which keeps it testable.`,
  );
  const place = withSection(`## Architecture\n\n${lines}- Amounts must be whole cents.\n`);
  for (let at = 0; at < more; at++) place.write(`src/billing/more${at}.ts`, '');
  expect((await place.json(['trim'])).moves.map(({ to }) => to)).toEqual(kinds);
});
