// Plants seeded random skills, commands, agents, plugins and settings.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

/** Every planted name has this in it, which tells it from a built-in one. */
export const isPlanted = (name: string): boolean => /zz/.test(name);

const define = (...fields: string[]): string => `---\n${fields.filter(Boolean).join('\n')}\n---\nDo it.\n`;

function defineSkill(random, name: string): string {
  const title = random.pick([`name: ${name}`, `name: ${name}`, `name: ${name}-other`, '']);
  const more = random.pick([
    '',
    '',
    '',
    '',
    'disable-model-invocation: true',
    'paths: src/**',
    'user-invocable: false',
  ]);
  return define(title, random.pick(['description: Checks widgets.', 'description: Checks widgets.', '']), more);
}

const defineAgent = (random, name: string): string =>
  define(
    random.pick([`name: ${name}`, `name: ${name}`, '']),
    random.pick(['description: Helps.', 'description: Helps.', '']),
    'memory: project',
  );

/** Writes some of the parts that a plugin or a `.claude` folder can have, and gives the manifest that names them. */
function plantParts(random, world, folder: string, tag: string, isPlugin: boolean): object {
  const put = (path: string, text: string): unknown => random.next() < 0.6 && world.write(join(folder, path), text);
  put(`skills/zz-${tag}-skill/SKILL.md`, defineSkill(random, `zz-${tag}-skill`));
  put(`commands/zz-${tag}-command.md`, defineSkill(random, 'zz-command'));
  put(`commands/group/zz-${tag}-deep.md`, defineSkill(random, 'zz-deep'));
  put(`agents/zz-${tag}-agent.md`, defineAgent(random, `zz-${tag}-agent`));
  put(`agents/group/zz-${tag}-helper.md`, defineAgent(random, `zz-${tag}-helper`));
  if (!isPlugin) return {};
  put('SKILL.md', defineSkill(random, `zz-${tag}-root`));
  world.write(join(folder, 'extra/zz-more/SKILL.md'), defineSkill(random, 'zz-more'));
  world.write(join(folder, 'other/zz-file.md'), defineAgent(random, 'zz-file'));
  const mapped = {
    'zz-mapped': { source: './other/zz-file.md' },
    'zz-inline': { content: 'Do it.', description: 'Inline.' },
  };
  return {
    skills: random.pick([undefined, undefined, undefined, './extra', ['./extra/zz-more'], './']),
    commands: random.pick([undefined, undefined, undefined, './other', ['./other/zz-file.md'], mapped]),
    agents: random.pick([undefined, undefined, ['./other/zz-file.md']]),
  };
}

function plantPlugin(random, world, name: string): void {
  const place = random.pick(['local marketplace', 'local marketplace', 'cache', 'user skills', 'project skills']);
  const market = join(world.root, `market-${name}`);
  const folder =
    {
      cache: join(world.claude, 'plugins/cache', name, name, '1.0.0'),
      'user skills': join(world.claude, 'skills', name),
      'project skills': join(world.project, '.claude/skills', name),
    }[place] ?? join(market, 'plugin');
  world.write(join(folder, '.claude-plugin/plugin.json'), JSON.stringify({ name, version: '1.0.0' }));
  const id = place.endsWith('skills') ? `${name}@skills-dir` : `${name}@${name}`;
  const plugins = [{ name, source: place === 'cache' ? { source: 'github', repo: 'example/none' } : './plugin' }];
  world.write(join(market, '.claude-plugin/marketplace.json'), JSON.stringify({ name, owner: { name }, plugins }));
  const runClient = (...args: string[]): unknown => execaSync(world.executable, ['plugin', ...args], world.options());
  if (!place.endsWith('skills')) runClient('marketplace', 'add', market);
  if (place === 'local marketplace') runClient('install', id);
  if (place === 'cache') {
    world.editJson(join(world.claude, 'plugins/installed_plugins.json'), (all) => {
      const install = { scope: 'user', installPath: folder, version: '1.0.0' };
      Object.assign(all, { version: 2, plugins: { ...all.plugins, [id]: [install] } });
    });
    world.settings((all) => Object.assign(all, { enabledPlugins: { ...all.enabledPlugins, [id]: true } }));
  }
  const manifest = { name, version: '1.0.0', ...plantParts(random, world, folder, name, true) };
  world.write(join(folder, '.claude-plugin/plugin.json'), JSON.stringify(manifest));
  if (random.next() < 0.15)
    world.editJson(join(world.project, '.claude/settings.local.json'), (all) =>
      Object.assign(all, { enabledPlugins: { ...all.enabledPlugins, [id]: false } }),
    );
}

function plantSettings(random, world): void {
  const files = [
    world.settingsPath,
    ...['settings.json', 'settings.local.json'].map((name) => join(world.project, '.claude', name)),
  ];
  const set = (chance: number, key: string, values: unknown[]): unknown =>
    random.next() < chance &&
    world.editJson(random.pick(files), (all) => Object.assign(all, { [key]: random.pick(values) }));
  const setVariable = (chance: number, name: string, values: string[]): void => {
    if (random.next() < chance) world.env[name] = random.pick(values);
    if (random.next() < chance / 2)
      world.editJson(random.pick(files), (all) =>
        Object.assign(all, { env: { ...all.env, [name]: random.pick(values) } }),
      );
  };
  const models = ['claude-opus-4-6', 'claude-opus-4-6[1m]', 'claude-sonnet-4-6[1m]', 'opus', 'claude-haiku-4-5'];
  symlinkSync(world.project, join(world.root, 'alias'));
  set(0.4, 'model', models);
  set(0.2, 'autoMemoryEnabled', [false, false, true]);
  set(0.15, 'agent', ['zz-project-agent']);
  set(
    0.2,
    'skillOverrides',
    ['off', 'name-only', 'user-invocable-only'].map((state) => ({ 'zz-user-skill': state })),
  );
  set(
    0.2,
    'claudeMdExcludes',
    ['CLAUDE.md', '.claude/rules/**', '**/a.md'].map((glob) => [join(world.root, 'alias', glob)]),
  );
  setVariable(0.2, 'ANTHROPIC_MODEL', models);
  setVariable(0.2, 'CLAUDE_CODE_DISABLE_1M_CONTEXT', ['1', '1', '0']);
  setVariable(0.25, 'CLAUDE_CODE_DISABLE_AUTO_MEMORY', ['1', '0']);
}

export function plantExtensions(random, world): void {
  plantParts(random, world, world.claude, 'user', false);
  plantParts(random, world, join(world.project, '.claude'), 'project', false);
  world.write('.claude/agent-memory/zz-project-agent/MEMORY.md', '- A fact.\n');
  for (const name of ['zzone', 'zztwo']) if (random.next() < 0.7) plantPlugin(random, world, name);
  // Descriptions that fit the budget of a large window, and not that of a small one.
  const description = `description: ${'Checks the widget folder. '.repeat(60)}`;
  for (let count = random.pick([0, 0, 6]); count > 0; count--)
    world.write(`.claude/skills/zz-long-${count}/SKILL.md`, define(description));
  plantSettings(random, world);
}
