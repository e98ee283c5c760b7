import { mkdirSync, truncateSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { realDisk } from '../../src/memory/disk.js';
import { loadInstructions } from '../../src/memory/instructions.js';
import { scanTree } from '../../src/memory/scan-tree.js';
import { locate } from '../../src/system/locations.js';
import { link } from '../e2e/loader.js';
import { testHome } from '../support/sessions.js';

const SCOPED = '---\npaths: "**/*.ts"\n---\nUse tabs.\n';

function setUp(files = []) {
  const place = testHome();
  for (const path of files) place.write(path, 'Text.');
  const scan = (folder = place.project, env = {}) => scanTree(locate({ ...place.env, ...env }), folder);
  /** Each file's obstacle, or else when it loads. */
  const fates = (...args) =>
    Object.fromEntries(
      scan(...args).files.map((file) => [relative(place.project, file.path), file.obstacle ?? file.loads]),
    );
  return { place, scan, fates };
}

it('warns of every kind of memory file that is past the size limit, and never sizes it as 0', () => {
  const { place, scan } = setUp();
  const paths = [
    'CLAUDE.md',
    'pkg/CLAUDE.md',
    '.claude/rules/a.md',
    join(place.memory, 'MEMORY.md'),
    join(place.memory, 'topic.md'),
  ];
  for (const path of paths) truncateSync(place.write(path, 'Text.'), 5e6);
  const { files, warnings } = scan();
  expect(files.map(({ obstacle, size }) => [obstacle, size[0] > 1e6])).toEqual(paths.map(() => ['tooLarge', true]));
  expect(warnings).toEqual(paths.map(() => expect.stringMatching(/\.md never loads.*4 MiB/)));
});

it('warns of a dangling link, an import past the last hop and settings that do not apply', () => {
  const { place, scan } = setUp();
  link(place, 'CLAUDE.local.md', 'nothing.md');
  for (const [at, name] of ['CLAUDE', 1, 2, 3, 4, 5].entries())
    place.write(`${name}.md`, at < 5 ? `@${at + 1}.md` : 'End.');
  place.write('.claude/settings.json', '{"claudeMdExcludes": [],}');
  place.write('.claude/settings.local.json', '{"claudeMdExcludes": "**/a.md"}');
  mkdirSync(place.settingsPath, { recursive: true });
  expect(scan().warnings).toEqual(
    [
      /local\.json excludes nothing/,
      /settings\.json is not a valid JSON/,
      /^Cannot read .*settings\.json/,
      /^5\.md .*4 hops/,
      /^CLAUDE\.local\.md .*link/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

it('names a rules folder that cannot be listed and a file that cannot be read', () => {
  const { place } = setUp(['CLAUDE.md', '.claude/rules/a.md']);
  const { files, warnings } = loadInstructions({
    disk: { ...realDisk, read: () => undefined, list: (folder) => (folder.endsWith('rules') ? undefined : []) },
    project: place.project,
    home: place.home,
    settings: { managed: {}, local: {}, project: {}, user: {} },
    allowsExternalImports: false,
    launchFolders: [place.project],
    nestedFolders: [],
  });
  expect(files).toMatchObject([{ obstacle: 'unreadable' }]);
  expect(warnings).toEqual([expect.stringMatching(/^Cannot list .*rules,/)]);
});

it.runIf(process.platform === 'linux')(
  'lists files that can never load, but not pages that are called claude.md',
  () => {
    const pages = ['docs/claude.md', 'site/claude.md', 'site/codex.md', '.claude/commands/claude.md'];
    const expected = {
      'Claude.md': 'wrongCase',
      '.claude/claude.md': 'wrongCase',
      'pkg/CLAUDE.MD': 'wrongCase',
      '../../home/.claude/claude.md': 'wrongCase',
      '.claude/CLAUDE.local.md': 'wrongPlace',
      'CLAUDE.md.txt': 'wrongExtension',
      '.claude/rules/a.mdc': 'wrongExtension',
    };
    const { place, fates } = setUp([...pages, ...Object.keys(expected)]);
    expect(fates()).toEqual(expected);
    place.write('CLAUDE.md', '@Claude.md');
    expect(fates()['Claude.md']).toBe('launch');
  },
);

it('loads a linked path-scoped rule from inside the project or for the user, and no other', () => {
  const { place, fates } = setUp();
  const approval = { projects: { [place.project]: { hasClaudeMdExternalIncludesApproved: true } } };
  place.write(join(place.home, '.claude.json'), JSON.stringify(approval));
  for (const path of ['in.md', '../out.md', '../mine.md']) place.write(path, SCOPED);
  link(place, '.claude/rules/in.md', 'in.md');
  link(place, '.claude/rules/out.md', '../out.md');
  link(place, join(place.claude, 'rules/mine.md'), '../mine.md');
  expect(fates()).toEqual({ 'in.md': 'lazy', '../out.md': 'linkedScopedRule', '../mine.md': 'lazy' });
});

it("applies the repository's local settings in a subfolder, on top of the subfolder's own", () => {
  const { place, fates } = setUp([
    '.git/HEAD',
    ...['a', 'b', 'c'].map((name) => `.claude/rules/${name}.md`),
    'root/MEMORY.md',
    'own/MEMORY.md',
  ]);
  const settings = (rule, folder) =>
    JSON.stringify({ claudeMdExcludes: [`**/${rule}.md`], autoMemoryDirectory: join(place.project, folder) });
  place.write('.claude/settings.local.json', settings('a', 'root'));
  place.write('pkg/.claude/settings.local.json', settings('b', 'own'));
  expect(fates(join(place.project, 'pkg'))).toEqual({
    '.claude/rules/a.md': 'excluded',
    '.claude/rules/b.md': 'excluded',
    '.claude/rules/c.md': 'launch',
    'root/MEMORY.md': 'launch',
  });
});

it("loads another profile's ~/.claude only when started in the home folder", () => {
  const { place, fates } = setUp([
    '../../home/.claude/CLAUDE.md',
    '../../home/.claude/rules/a.md',
    '../../home/code/a.txt',
  ]);
  const env = { CLAUDE_CONFIG_DIR: join(place.home, '.other') };
  expect(Object.values(fates(join(place.home, 'code'), env))).toEqual(['otherProfile']);
  expect(Object.values(fates(place.home, env))).toEqual(['launch', 'launch']);
});

it('tells a missing import from a file of a package', () => {
  const { place, scan } = setUp(['config/other.json']);
  place.write('package.json', '{"devDependencies": {"@acme/kit": "1"}}');
  const dead = ['docs/guides/gone.md', 'config/app/gone.json', 'data/gone.json'];
  place.write(
    'CLAUDE.md',
    ['acme/kit/README.md', 'tsconfig/node20/tsconfig.json', ...dead].map((path) => `@${path}`).join(' '),
  );
  expect(scan().deadImports.map(({ spelling }) => spelling)).toEqual(dead);
});

it.runIf(process.platform === 'linux')('finds files with odd names, or says that it cannot', () => {
  const { fates, scan } = setUp(['a\nb/CLAUDE.md', '[x] {y} !(z)/CLAUDE.md', '.claude/rules/a\nb.md']);
  expect(fates()).toEqual({ '[x] {y} !(z)/CLAUDE.md': 'lazy', '.claude/rules/a\nb.md': 'launch' });
  expect(scan().warnings).toEqual([expect.stringMatching(/^Cannot list .*a\nb, /)]);
});

it("lets a parent's CLAUDE.local.md displace AGENTS.md also when the user's own file imports it", () => {
  const { place, fates } = setUp(['../CLAUDE.local.md', 'AGENTS.md']);
  place.write(join(place.claude, 'CLAUDE.md'), `@${join(place.project, '../CLAUDE.local.md')}\n`);
  expect(fates()['AGENTS.md']).toBe('shadowed');
});

it.each(['a', 'b'])('loads at launch a scoped import of a rule that AGENTS.md reaches too, through %s.md', (name) => {
  const { place, scan, fates } = setUp();
  place.write('.claude/rules/r.md', '@../../docs/b.md');
  place.write('docs/b.md', '@a.md\n@./gone.md');
  place.write('docs/a.md', SCOPED);
  expect(fates()['docs/a.md']).toBe('lazy');
  place.write('AGENTS.md', `@docs/${name}.md`);
  expect([fates()['docs/a.md'], scan().files.length, scan().deadImports.length]).toEqual(['launch', 4, 1]);
});
