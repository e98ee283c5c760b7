import { chmodSync, linkSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyCut, restoreFiles } from '../../src/cut/apply.js';
import { buildCut } from '../../src/cut/build-cut.js';
import { readJournal } from '../../src/cut/journal.js';
import { planSplit } from '../../src/cut/plan/plan-split.js';
import { planUndo } from '../../src/cut/undo/plan-undo.js';
import { importsIn } from '../../src/markdown/imports.js';
import { parseOutline } from '../../src/markdown/outline.js';
import { spellSelector } from '../../src/markdown/sections.js';
import { findExtensions } from '../../src/memory/extensions/find-extensions.js';
import { locate } from '../../src/system/locations.js';
import { link } from '../e2e/loader.js';
import { ROOT } from '../support/home.js';
import { filesUnder, testHome } from '../support/sessions.js';
import { APPLY, snapshot, undo } from './support.js';

const BODY = Array.from({ length: 12 }, (_, at) => `Step ${at} rotates the canary.\n`).join('');
const FILE = `# App\n\n## Deploy\n\n${BODY}\n## Style\n\nShort functions.\n`;
const split = (place, ...args) => place.memtoll(['split', 'CLAUDE.md', '--section', 'Deploy', ...args]);

function project(content = FILE) {
  const place = testHome();
  place.write('CLAUDE.md', content);
  return place;
}

it('previews without writing, and saves what scan then measures', async () => {
  const place = project();
  const before = (await place.json(['scan'])).launchTokens;
  const preview = await place.json(['split', 'CLAUDE.md', '--section', 'deploy']);
  expect([preview.applied, place.read('CLAUDE.md')]).toEqual([false, FILE]);
  await split(place, '--when', 'before a release', ...APPLY);
  expect(place.read('CLAUDE.md')).toBe(
    FILE.replace(BODY, 'For Deploy, see `docs/deploy.md`: read it before a release.\n'),
  );
  expect(place.read('docs/deploy.md')).toBe(`## Deploy\n\n${BODY}`);
  await undo(place);
  expect(readdirSync(place.project)).toEqual(['CLAUDE.md']);
  await split(place, ...APPLY);
  expect(before - (await place.json(['scan'])).launchTokens).toBe(preview.savedTokens);
});

it('keeps hard rules and imports loaded, with what they need to make sense', async () => {
  const kept = [
    'Do not run these:',
    '- reset',
    '- drop',
    '| Host | Rule |',
    '|---|---|',
    '| prod | Never restart |',
    '### Secrets',
    '密钥必须加密。',
    '@keys.md',
  ];
  const place = project(
    `## Deploy\n\n${BODY}\n${kept.slice(0, 3).join('\n')}\n\n${kept.slice(3, 6).join('\n')}\n| dev | Free |\n\n${kept.slice(6).join('\n\n')}\n`,
  );
  place.write('keys.md', 'Keys.');
  await split(place, ...APPLY);
  expect(place.read('CLAUDE.md').split('\n').filter(Boolean).slice(2)).toEqual(kept);
  expect(place.read('docs/deploy.md')).toContain('| prod | Never restart |\n| dev | Free |');
});

it('keeps links, anchors and link definitions working', async () => {
  const place = project(
    `# App\n\n[down](#steps) [ref]\n\n## Deploy\n\n[a](src/a.ts) ![b](./b.png) [up](#app) [c][out] [w](https://x.test/a) \`[no](no.md)\`\n\n### Steps\n\n[ref]: r.md\n\n# End\n\n[out]: out.md\n`,
  );
  await split(place, ...APPLY);
  expect(place.read('docs/deploy.md')).toContain(
    '[a](../src/a.ts) ![b](../b.png) [up](../CLAUDE.md#app) [c][out] [w](https://x.test/a) `[no](no.md)`',
  );
  expect(place.read('docs/deploy.md')).toContain('[out]: ../out.md');
  expect(place.read('CLAUDE.md')).toMatch(/\[down\]\(docs\/deploy\.md#steps\).*\[ref\]: r\.md/s);
});

it.each([
  ['utf8', '\uFEFF'],
  ['latin1', ''],
])('keeps %s, CRLF, the mode and a symlink', async (encoding, mark) => {
  const place = testHome();
  const original = Buffer.from(mark + FILE.replace('canary', 'café').replaceAll('\n', '\r\n'), encoding);
  chmodSync(place.write('AGENTS.md', original), 0o600);
  link(place, 'CLAUDE.md', 'AGENTS.md');
  await split(place, ...APPLY);
  const [kept, moved] = ['AGENTS.md', 'docs/deploy.md'].map((name) =>
    readFileSync(join(place.project, name), encoding),
  );
  expect([kept.startsWith(`${mark}# App\r\n`), moved.includes('café.\r\n'), /[^\r]\n/.test(kept + moved)]).toEqual([
    true,
    true,
    false,
  ]);
  expect([
    readlinkSync(join(place.project, 'CLAUDE.md')),
    statSync(join(place.project, 'docs/deploy.md')).mode & 0o777,
  ]).toEqual(['AGENTS.md', 0o600]);
  await undo(place);
  expect(readFileSync(join(place.project, 'CLAUDE.md'))).toEqual(original);
});

it('makes a lazy rule with --paths, a topic file for the index, and a home path for a user file', async () => {
  const place = project();
  await split(place, '--paths', 'infra/**', ...APPLY);
  const index = place.write(join(place.memory, 'MEMORY.md'), FILE);
  const own = place.write(join(place.claude, 'CLAUDE.md'), FILE);
  for (const path of [index, own]) await place.memtoll(['split', path, '--section', 'Deploy', ...APPLY]);
  const lazy = (await place.json(['scan'])).files.filter(({ loads }) => loads === 'lazy').map(({ path }) => path);
  expect(lazy).toEqual([join(place.project, '.claude/rules/deploy.md'), join(place.memory, 'deploy.md')]);
  expect(place.read(index)).toContain('- [Deploy](deploy.md): read it');
  expect(place.read(own)).toContain('`~/.claude/docs/deploy.md`');
});

it('never overwrites, and never writes an import', async () => {
  const place = project();
  place.write('docs/deploy.md', 'Mine.');
  await split(place, '--when', 'see\n@docs/deploy.md', ...APPLY);
  expect([
    place.read('docs/deploy.md'),
    place.read('docs/deploy-2.md').includes(BODY),
    importsIn(place.read('CLAUDE.md')),
  ]).toEqual(['Mine.', true, []]);
});

it.each([
  [['--to', 'CLAUDE.md'], 'never overwrites'],
  [['--to', '.claude/rules/a.md'], 'would load by itself'],
  [['--paths', '**'], 'loads at every launch'],
  [['--paths', '../other/**'], 'can never match'],
  [['--skill', 'Ship It'], 'cannot name a skill'],
  [['--skill', 'review'], 'never overwrites'],
  [['--skill', 'ship', '--section', 'Shell'], 'replace or run $1'],
  [['--section', 'Tool'], 'generated text'],
  [['--section', 'Nope'], 'It has: "App" (line 1)'],
  [['--section', 'Style'], 'Choose one: "Style#1"'],
  [['--section', 'Style#2'], 'nothing but hard rules'],
])('refuses %j', async (args, cause) => {
  const place = project(
    `${FILE}\n## Style\n\nNever shout.\n\n## Shell\n\nEcho $1.\n\n<!-- BEGIN -->\n## Tool\n\nText.\n<!-- END -->\n`,
  );
  const before = snapshot(place);
  expect(await split(place, ...args, ...APPLY)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  expect(snapshot(place)).toEqual(before);
});

it('refuses a file that changed since the preview, or while it was asking', async () => {
  const place = project();
  await split(place);
  const planned = planSplit(
    { where: locate(place.env), cwd: place.project, shippedFolder: join(ROOT, 'dist/kit') },
    ['CLAUDE.md'],
    { section: ['Deploy'] },
  );
  const cut = buildCut(planned.project, planned.moves);
  place.write('CLAUDE.md', `${FILE}More.\n`);
  expect((await split(place, ...APPLY)).stderr).toContain('changed since the preview');
  expect(() => applyCut(planned.project, 'split', cut)).toThrow('changed since the preview');
  expect(readdirSync(place.project)).toEqual(['CLAUDE.md']);
});

it('leaves only the pointer with --whole, and shows what stays without it', async () => {
  const place = project(FILE.replace(BODY, `${BODY}\nNever skip a canary.\n`));
  expect((await split(place)).stdout).toMatch(/1 hard rule stays.*\n {2}Never skip a canary\./s);
  await split(place, '--whole', '--when', 'before a release', ...APPLY);
  expect(place.read('CLAUDE.md')).toBe(
    FILE.replace(BODY, 'For Deploy, see `docs/deploy.md`: read it before a release, and follow its rules.\n'),
  );
});

it('writes a skill that scan lists, and counts its description against the saving', async () => {
  const place = project();
  const { savedTokens, files } = await place.json([
    'split',
    'CLAUDE.md',
    '--section',
    'Deploy',
    '--skill',
    'ship',
    '--when',
    'shipping: "v2"',
    ...APPLY,
  ]);
  const { extensions } = findExtensions(locate(place.env), place.project);
  expect(extensions).toMatchObject([{ line: '- ship: Deploy. Use when shipping: "v2".' }]);
  expect(savedTokens).toBeLessThan(files[0].savedTokens - 5);
});

it.each([
  ['CLAUDE.md', './src/**', 'src/**'],
  ['CLAUDE.md', 'PROJECT/src/**', 'src/**'],
  ['CLAUDE.md', 'src\\*.ts', 'src/*.ts'],
  ['CLAUDE.md', 'pkg/api', 'pkg/api/**'],
  ['CLAUDE.md', '**/*.{ts,tsx}', '**/*.{ts,tsx}'],
  ['pkg/api/CLAUDE.md', 'pkg/api/src/**', 'src/**'],
  ['pkg/api/CLAUDE.md', 'src/**', 'src/**'],
  ['pkg/api/CLAUDE.md', '*.ts', '*.ts'],
])('spells a glob for %s, given as %s, as the client matches it', async (file, typed, written) => {
  const place = project();
  for (const path of ['src/a.ts', 'pkg/api/src/b.ts', file]) place.write(path, FILE);
  const { files } = await place.json([
    'split',
    file,
    '--section',
    'Deploy',
    '--paths',
    typed.replace('PROJECT', place.project),
    ...APPLY,
  ]);
  expect(place.read(files[0].created[0])).toContain(`paths:\n  - "${written}"\n`);
});

it.each([
  '- Dispatch:\n\n      handlers[a/b](x.y)\n',
  '1. Dispatch:\n   - so:\n     ```js\n     [a](b.c)\n     ```\n',
  '> ```\n> [a](b.c)\n> ```\n',
  'Call handlers[name](payload), ``[a](`b`)`` or <code>[a](b.c)</code>.\n',
  '<pre>\n[a](b.c)\n</pre>\n',
])('moves code that looks like a link unchanged: %j', async (code) => {
  const place = project(`# App\n\n## Deploy\n\n${code}`);
  await split(place, ...APPLY);
  expect(place.read('docs/deploy.md')).toBe(`## Deploy\n\n${code}`);
});

it.each(['mkdocs.yml', 'docs/conf.py', 'docs/.vitepress/config.ts', 'docs/index.html'])(
  'keeps out of the site that %s makes',
  async (path) => {
    const place = project();
    place.write(path, '');
    expect((await place.json(['split', 'CLAUDE.md', '--section', 'Deploy'])).files[0].created).toEqual([
      join(place.project, '.claude/docs/deploy.md'),
    ]);
  },
);

it('says who else reads the file, and keeps a hard link', async () => {
  const place = testHome();
  linkSync(place.write('AGENTS.md', FILE), join(place.project, 'CLAUDE.md'));
  expect((await split(place, ...APPLY)).stdout).toMatch(/hard link.*Other agents read/s);
  expect(place.read('AGENTS.md')).toContain('docs/deploy.md');
});

it('shows no secret in any preview, and moves it unchanged', async () => {
  const key = `sk-ant-api03-${'aB3dE5gH7j'.repeat(9)}abcAA`;
  const place = project(FILE.replace(BODY, `${BODY}\nAlways use ${key} here.\n`));
  const outputs = [
    await split(place),
    await split(place, '--json'),
    await place.memtoll(['trim', '--target', '90%', '--diff']),
  ];
  await split(place, ...APPLY);
  expect(place.read('docs/deploy.md')).toContain(key);
  for (const { stdout } of [...outputs, await undo(place)])
    expect([stdout.includes('[secret]'), stdout.includes(key)]).toEqual([true, false]);
});

function planUnlessAllRules(cli, path, section) {
  try {
    const { project, moves } = planSplit(cli, [path], { section });
    return buildCut(project, moves);
  } catch (error) {
    expect(error.message).toContain('nothing but hard rules');
  }
}

it('loses no line of generated Markdown, keeps every hard rule, and undo restores every byte', () => {
  const place = testHome();
  const where = locate(place.env);
  const BLOCKS = [
    '# Same',
    '## Same',
    '### Deep N',
    'Setext N\n---',
    'Title N\n===',
    '```sh\n# fenced N\n\n## also N\n```',
    '~~~\n```\n# N\n~~~',
    'Text N.\nMore N.',
    '- item N\n  - inner N',
    '1. step N',
    'Never skip N.',
    '| a | b |\n|---|---|\n| N | x |',
    '> quote N',
    '<!-- # hidden N -->',
    '    # code N',
    '日本語 N',
    '---',
  ];
  const documents = fc.tuple(
    fc.array(fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom('\n', '\n\n', '\n\n\n')), {
      minLength: 2,
      maxLength: 25,
      size: 'max',
    }),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\uFEFF', '---\nname: x\n---\n'),
    fc.boolean(),
  );
  const linesIn = (text) =>
    text
      .replace('\uFEFF', '')
      .split(/\r?\n/)
      .filter((line) => line.trim());
  let applied = 0;
  fc.assert(
    fc.property(
      documents,
      fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
      ([blocks, lineEnd, opening, isTrimmed], picks) => {
        const body = blocks.map(([block, gap], at) => block.replaceAll(/\bN\b/g, `n${at}`) + gap).join('');
        const text = (opening + (isTrimmed ? body.trimEnd() : body)).replaceAll('\n', lineEnd);
        const outline = parseOutline(text);
        fc.pre(outline.sections.length > 0);
        const path = place.write('CLAUDE.md', text);
        const section = picks.map((pick) =>
          spellSelector(outline.sections[pick % outline.sections.length], outline.sections),
        );
        const cut = planUnlessAllRules(
          { where, cwd: place.project, shippedFolder: join(ROOT, 'dist/kit') },
          path,
          section,
        );
        fc.pre(cut !== undefined);
        applyCut({ where, folder: place.project }, 'split', cut);
        applied++;

        const after = filesUnder(place.project).flatMap((each) => linesIn(place.read(each)));
        for (const line of linesIn(text)) expect(after.splice(after.indexOf(line), 1)).toEqual([line]);
        expect(linesIn(place.read(path))).toEqual(
          expect.arrayContaining(linesIn(text).filter((line) => line.startsWith('Never'))),
        );
        for (const each of filesUnder(place.project))
          for (const [fence] of place.read(each).matchAll(/```sh\r?\n[^`]*/g)) expect(fence).toContain('## also');
        const [entry] = readJournal(where).entries;
        restoreFiles(where, entry, planUndo(where, entry).changes);
        expect(snapshot(place)).toEqual({ [path]: Buffer.from(text).toString('hex') });
      },
    ),
    { numRuns: 100 },
  );
  expect(applied).toBe(100);
});
