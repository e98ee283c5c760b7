// Builds seeded random memory trees with extensions and settings, and compares `scan` with what the real client loads from each.
// Usage: npm run verify:loader -- [TREES] [FIRST_SEED]

import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { launchSets, link } from '../test/e2e/loader.js';
import { createWorld } from '../test/e2e/world.js';
import { createRandom } from './sample/random.js';
import { isPlanted, plantExtensions } from './verify-loader/extensions.js';

const ENTRY_POINTS = [
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  '.claude/AGENTS.md',
  '../CLAUDE.md',
  '../AGENTS.md',
  '../CLAUDE.local.md',
  '../.claude/rules/parent.md',
  '.claude/rules/a.md',
  '.claude/rules/b.md',
  '.claude/rules/deep/er/c.md',
  '.claude/rules/d.txt',
  '.claude/rules/E.MD',
  'pkg/CLAUDE.md',
  'pkg/AGENTS.md',
  'pkg/.claude/rules/f.md',
  '../../home/.claude/CLAUDE.md',
  '../../home/.claude/rules/g.md',
];
const TARGETS = [
  'docs/a.md',
  'docs/b.md',
  'docs/c.md',
  'docs/with space.md',
  'docs/data.json',
  'docs/noext',
  'docs/pic.png',
  'docs/page.mdx',
  'docs/заметки.md',
  'pkg/notes.md',
  'shared/h.md',
  '../outside.md',
  '../../home/mine.md',
];
const MENTIONS = [
  '@%',
  'See @% now.',
  '- @%',
  '1. item\n   - @%',
  '> @%',
  '| a |\n|---|\n| @% |',
  '**@%**',
  '*@%*',
  '# @%',
  '@%#part',
  '@%,',
  'End @%.',
  '@%; more',
  '@%: more',
  'Is it @%?',
  '@%)',
  '(@%)',
  'x@%',
  '[x](@%)',
  '[@%](x)',
  '`@%`',
  '```\n@%\n```',
  '~~~md\n@%\n~~~',
  '    @%',
  '<!-- @% -->',
  '<!-- x --> @%',
  'a <!-- @% --> b',
  '<div>\n@%\n</div>',
  '"@%"',
  '\\@%',
  '@%!',
];
const FRONT_MATTER = [
  'paths:\n  - "src/**/*.ts"',
  'paths: src/**, lib/**',
  'paths: "**/*"',
  'paths: **/*.ts',
  'paths: "**"',
  'paths: []',
  'globs: "*.ts"',
  'description: x',
  'paths: ["{a,b}/**"]',
  'paths:\n  - **/*.ts',
  'paths:',
  'paths: [src/**',
  'paths: "src/**',
  'paths:\n\t- src/**',
  'description: a: b\npaths: src/**',
  'paths: ["**", "src"]',
];
const FILLER = [
  'Plain words.',
  '## Title\n\n- one\n- two',
  '<!-- hidden -->',
  '<!--\nlong\n\ncomment\n-->',
  '```\n<!-- kept -->\n```',
  '日本語のメモ',
  '---',
  '- a\n  <!-- in list -->',
  '\ttab',
  '[ref]: x.md',
  '<!-- open',
];

function content(random, world, path) {
  const mention = () => {
    const target = resolve(world.project, random.pick(random.next() < 0.75 ? TARGETS : ENTRY_POINTS));
    const near = relative(dirname(resolve(world.project, path)), target);
    const spelled = random.pick([
      near,
      near,
      near,
      `./${near}`,
      target,
      target.startsWith(world.home) ? `~${target.slice(world.home.length)}` : near,
    ]);
    return random.pick(MENTIONS).replace('%', spelled.replaceAll(' ', '\\ '));
  };
  const head = random.next() < (path.includes('rules') ? 0.6 : 0.1) ? `---\n${random.pick(FRONT_MATTER)}\n---\n` : '';
  const body = Array.from({ length: random.between(0, 6) }, () =>
    random.next() < 0.55 ? mention() : random.pick(FILLER),
  );
  const text = `${head}${body.join(random.pick(['\n\n', '\n\n', '\n']))}\n`;
  return random.pick(['', '', '', '', '\uFEFF']) + (random.next() < 0.2 ? text.replaceAll('\n', '\r\n') : text);
}

function plant(random, world) {
  const density = random.pick([0.2, 0.5, 0.8]);
  const chosen = [...ENTRY_POINTS.filter(() => random.next() < density), ...TARGETS.filter(() => random.next() < 0.85)];
  for (const path of chosen) world.write(path, content(random, world, path));
  const links = [
    ['.claude/rules/linked.md', 'docs/b.md'],
    ['.claude/rules/shared', 'shared'],
    ['.claude/rules/loop', '.claude/rules'],
    ['.claude/rules/gone.md', 'nothing.md'],
    ['.claude/rules/far.md', '../outside.md'],
    ['CLAUDE.md', 'AGENTS.md'],
    ['docs/c.md', 'pkg/notes.md'],
  ];
  for (const [path, target] of links)
    if (random.next() < 0.2 && !existsSync(join(world.project, path))) link(world, path, target);
  if (random.next() < 0.5) {
    const line = random.pick(['- short\n', `- ${'long '.repeat(40)}\n`, `- ${'長'.repeat(90)}\r\n`]);
    world.write(
      join(world.memory, 'MEMORY.md'),
      random.pick(['', '---\nname: x\n---\n', '<!-- c -->\n\n']) + line.repeat(random.pick([3, 199, 200, 201, 260])),
    );
  }
  if (random.next() < 0.2)
    world.settings((all) =>
      Object.assign(all, {
        claudeMdExcludes: [
          random.pick(['**/rules/**', '**/docs/a.md', '**/CLAUDE.md', join(world.project, 'CLAUDE.local.md')]),
        ],
      }),
    );
  if (random.next() < 0.2)
    world.clientState((state) =>
      Object.assign(state.projects[world.project], { hasClaudeMdExternalIncludesApproved: true }),
    );
  const cwd = random.next() < 0.25 ? join(world.project, 'pkg') : world.project;
  mkdirSync(cwd, { recursive: true });
  return cwd;
}

const [trees = 100, firstSeed = 1] = process.argv.slice(2).map(Number);
let [different, atBudget, files] = [0, 0, 0];
for (let seed = firstSeed; seed < firstSeed + trees; seed++) {
  const world = await createWorld();
  const random = createRandom(seed);
  const cwd = plant(random, world);
  plantExtensions(random, world);
  const { client, scan } = await launchSets(world, cwd, isPlanted);
  files += Object.keys(client).length;
  const paths = Object.keys({ ...client, ...scan }).filter((path) => client[path] !== scan[path]);
  // The client's own skills share the listing's budget, and scan knows their length only roughly.
  const isAtBudget = paths.every((path) => [client[path], scan[path]].sort().join() === 'described,name only');
  if (isAtBudget) {
    if (paths.length > 0) atBudget++;
    world.remove();
    continue;
  }
  different++;
  world.api.stop();
  console.log(
    `seed ${seed}, kept in ${world.root}:`,
    paths.map((path) => `${path} client ${client[path]} scan ${scan[path]}`).join('; '),
  );
}
console.log(`${trees} trees, ${files} launch files and listed extensions, ${different} trees differ`);
console.log(`In ${atBudget} more, scan and the client chose other skills to list by name alone.`);
process.exitCode = different > 0 ? 1 : 0;
