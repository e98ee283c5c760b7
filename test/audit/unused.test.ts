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
  expect((await listFindings(place)).map(({ command }) => command)).toEqual(['claude plugin disable idle@shop']);
});
