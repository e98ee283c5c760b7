import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testHome } from '../support/sessions.js';
import { listFindings, work } from './support.js';

const define = (name) => `---\nname: ${name}\ndescription: Does the ${name} job.\n---\nSteps.\n`;
const listLines = (names) => names.map((name) => `- ${name}: Does the ${name} job.`);

function list(session, { skills = [], agents = [], servers = [] }) {
  return session
    .attach({ type: 'skill_listing', names: skills, content: listLines(skills).join('\n') })
    .attach({ type: 'agent_listing_delta', addedTypes: agents, addedLines: listLines(agents), builtInTypes: ['Plan'] })
    .toolNames(servers.map((name) => `mcp__${name}__search`));
}

function equipped() {
  const place = testHome();
  place.write('CLAUDE.md', 'To ship, use the `named` skill.');
  for (const name of ['own', 'busy', 'named']) place.write(`.claude/skills/${name}/SKILL.md`, define(name));
  for (const name of ['mine', 'shared']) place.write(join(place.claude, `skills/${name}/SKILL.md`), define(name));
  for (const name of ['idler', 'helper']) place.write(join(place.claude, `agents/${name}.md`), define(name));
  place.write(join(place.home, '.claude.json'), '{"mcpServers":{"memory":{},"maps.v2":{}}}');
  place.write('.mcp.json', '{"mcpServers":{"db":{}}}');
  const listed = {
    skills: ['own', 'busy', 'named', 'mine', 'shared', 'simplify'],
    agents: ['idler', 'helper', 'Plan'],
    servers: ['memory', 'maps_v2', 'db', 'ide'],
  };
  const use = (session, at) => at === 0 && session.prompt('Go.').use('Skill', { skill: 'busy' }, 'ok');
  return { place, listed, start: (count) => work(place, count, (session, at) => use(list(session, listed), at)) };
}

it('judges what is the user’s on all projects, and spares what is built in, used or named by memory', async () => {
  const { place, listed, start } = equipped();
  start(5);
  const useElsewhere = (session) =>
    list(session, listed)
      .prompt('Go.')
      .use('Skill', { skill: 'shared' }, 'ok')
      .use('Skill', { skill: 'own' }, 'ok')
      .use('Agent', { subagent_type: 'helper' }, 'ok')
      .use('mcp__memory__search', {}, 'ok');
  work(place, 1, useElsewhere, { id: 'other', cwd: join(place.root, 'other') });

  const findings = await listFindings(place);
  const local = join(place.project, '.claude/settings.local.json');
  expect(Object.fromEntries(findings.map(({ path, setting }) => [path, setting]))).toEqual({
    'skill:own': { path: local, add: { skillOverrides: { own: 'user-invocable-only' } } },
    'skill:mine': { path: place.settingsPath, add: { skillOverrides: { mine: 'user-invocable-only' } } },
    'agent:idler': { path: place.settingsPath, add: { permissions: { deny: ['Agent(idler)'] } } },
    'mcp:maps_v2': { path: place.settingsPath, add: { deniedMcpServers: [{ serverName: 'maps.v2' }] } },
    'mcp:db': { path: local, add: { deniedMcpServers: [{ serverName: 'db' }] } },
  });
  expect(findings.every(({ savedTokens, savedUsdPerMonth }) => savedTokens > 0 && savedUsdPerMonth > 0)).toBe(true);

  for (const path of [local, place.settingsPath]) {
    const additions = findings.filter(({ setting }) => setting.path === path).map(({ setting }) => setting.add);
    place.write(path, JSON.stringify(Object.assign({}, ...additions)));
  }
  expect(await listFindings(place)).toEqual([]);
});

it('waits for five sessions, and for three with a memory server', async () => {
  const { place, start } = equipped();
  start(4);
  expect((await listFindings(place)).map(({ path }) => path)).toEqual(['mcp:memory']);
});

it('advises switching a plugin off only when none of it is used and it has no hooks', async () => {
  const place = testHome();
  place.write('CLAUDE.md', 'Short.');
  const names = ['idle', 'half', 'hooked'];
  for (const name of names)
    for (const skill of 'ab') place.write(join(place.root, name, `skills/${skill}/SKILL.md`), define(skill));
  place.write(join(place.root, 'hooked/hooks/hooks.json'), '{}');
  const byId = (value) => Object.fromEntries(names.map((name) => [`${name}@shop`, value(name)]));
  const plugins = byId((name) => [{ installPath: join(place.root, name) }]);
  place.write(join(place.claude, 'plugins/installed_plugins.json'), JSON.stringify({ plugins }));
  place.write(place.settingsPath, JSON.stringify({ enabledPlugins: byId(() => true) }));
  const skills = names.flatMap((name) => [`${name}:a`, `${name}:b`]);
  work(place, 5, (session) => list(session, { skills }).prompt('Go.').use('Skill', { skill: 'half:a' }, 'ok'));
  expect((await listFindings(place)).map(({ command }) => command)).toEqual(['memtoll trim --unused --user']);
});

it('hides what is unused in this project alone, and undo spares what Claude Code wrote there since', async () => {
  const { place, start } = equipped();
  place.git('init', '-q');
  start(5);
  expect((await place.memtoll(['trim'])).stdout).toContain('"memtoll trim --unused" saves');
  const { moves } = await place.json(['trim', '--unused', '--apply', '--yes']);
  expect(moves.map(({ title }) => title).sort()).toEqual([
    'agent helper',
    'agent idler',
    'server db',
    'server maps_v2',
    'server memory',
    'skill mine',
    'skill own',
    'skill shared',
  ]);
  const local = '.claude/settings.local.json';
  const settings = JSON.parse(place.read(local));
  expect(settings.skillOverrides).toEqual({
    own: 'user-invocable-only',
    mine: 'user-invocable-only',
    shared: 'user-invocable-only',
  });
  expect(existsSync(place.settingsPath)).toBe(false);
  expect(place.read('.git/info/exclude')).toContain(`/${local}`);
  expect((await place.json(['trim', '--unused'])).moves).toEqual([]);

  settings.permissions.deny.push('WebFetch');
  place.write(local, JSON.stringify({ ...settings, model: 'opus' }, null, 2));
  expect((await place.memtoll(['undo', '--yes'])).exitCode).toBe(0);
  expect(JSON.parse(place.read(local))).toEqual({ permissions: { deny: ['WebFetch'] }, model: 'opus' });
});

it('lets a plan hide nothing that is used, and only in the user’s own settings', async () => {
  const { place, start } = equipped();
  start(5);
  const hide = (name, file) =>
    place.memtoll(['trim', '--plan', '-'], {
      input: JSON.stringify({ format: 1, files: {}, moves: [{ to: 'hide', name, file }] }),
    });
  expect((await hide('skill:busy', '.claude/settings.local.json')).stderr).toContain('is not among');
  expect((await hide('tool:Bash', '.claude/settings.local.json')).stderr).toContain('is not among');
  for (const file of ['.claude/settings.json', '~/.claude/settings.json'])
    expect((await hide('skill:own', file)).stderr).toContain('"file" must be');
});

it('offers a spare built-in tool from 20 sessions on, and never a core one or one whose partner was used', async () => {
  const place = testHome();
  place.write('CLAUDE.md', '# App');
  const tools = ['Bash', 'Workflow', 'EnterWorktree', 'ExitWorktree'].map((name) => ({
    name,
    description: `${name} works. `.repeat(40),
  }));
  const play = (session, at) => {
    session.attach({ type: 'prompt_snapshot', systemPrompt: ['Be brief.'], tools });
    if (at === 0) session.prompt('Go.').use('EnterWorktree', {}, 'ok');
  };
  work(place, 19, play);
  expect((await place.json(['trim', '--unused'])).moves).toEqual([]);
  work(place, 1, (session) => play(session, 1), { id: 'twentieth' });
  expect((await place.json(['trim', '--unused'])).moves).toMatchObject([
    { title: 'tool Workflow', why: 'unused in 20 sessions; you lose scripted runs of many agents' },
  ]);
});
