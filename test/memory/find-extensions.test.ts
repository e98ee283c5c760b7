import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findExtensions } from '../../src/memory/extensions/find-extensions.js';
import { locate } from '../../src/system/locations.js';
import { link } from '../e2e/loader.js';
import { testHome } from '../support/sessions.js';
import { LISTED_LINES, writeExtensionFiles } from './extension-files.js';

function setUp() {
  const place = testHome();
  const market = writeExtensionFiles(place);
  const writeJson = (path, value) => place.write(join(place.claude, path), JSON.stringify(value));
  writeJson('settings.json', { enabledPlugins: { 'kit@market': true, 'picked@market': true } });
  writeJson('plugins/known_marketplaces.json', { market: { installLocation: market } });
  writeJson('plugins/installed_plugins.json', {
    plugins: { 'kit@market': [{ installPath: join(market, 'kit') }], 'picked@market': { installPath: market } },
  });
  return { place, find: () => findExtensions(locate(place.env), place.project) };
}

it('lists what the client lists, and says what hides the rest', () => {
  const { extensions, warnings } = setUp().find();
  expect(extensions.filter(({ hiddenBy }) => !hiddenBy).map(({ line }) => line)).toEqual(LISTED_LINES);
  expect(
    extensions.filter(({ hiddenBy }) => hiddenBy).map(({ name, origin, hiddenBy }) => [name, origin, hiddenBy]),
  ).toEqual([
    ['skill:manual', 'project', 'frontMatter'],
    ['skill:off', 'project', 'settings'],
    ['skill:scoped', 'project', 'paths'],
    ['agent:denied', 'project', 'settings'],
    ['skill:kit:silent', 'plugin:kit', 'noDescription'],
  ]);
  expect(warnings).toEqual([]);
});

it('leaves out a plugin that the project turns off, stops at a loop, and names what it cannot read', () => {
  const { place, find } = setUp();
  place.write('.claude/settings.local.json', '{"enabledPlugins":{"kit@market":false}}');
  link(place, '.claude/commands/loop', '.claude/commands');
  link(place, '.claude/agents/gone.md', 'nothing.md');
  const { extensions, warnings } = find();
  expect(new Set(extensions.map(({ origin }) => origin))).toEqual(new Set(['user', 'project', 'plugin:picked']));
  expect(warnings).toEqual([expect.stringMatching(/^Cannot read .*gone\.md/)]);
});

it('finds a plugin that is one skill, and one that lies in a skills folder', () => {
  const { place, find } = setUp();
  const skill = '---\ndescription: Helps.\n---\nBody.\n';
  const installPath = join(place.root, 'lone');
  place.write(join(installPath, 'SKILL.md'), skill);
  place.write(place.settingsPath, '{"enabledPlugins":{"lone@far":true}}');
  const plugins = { 'lone@far': [{ installPath }] };
  place.write(join(place.claude, 'plugins/installed_plugins.json'), JSON.stringify({ plugins }));
  place.write(join(place.claude, 'skills/here/.claude-plugin/plugin.json'), '{"name":"here"}');
  place.write(join(place.claude, 'skills/here/skills/part/SKILL.md'), skill);
  const ofPlugins = find().extensions.filter(({ origin }) => origin.startsWith('plugin:'));
  expect(ofPlugins.map(({ name }) => name).sort()).toEqual(['skill:here:part', 'skill:lone:lone']);
});
