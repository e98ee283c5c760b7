import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { editSettings, install, listProblems } from '../../install/steps.js';
import { ROOT } from '../../support/home.js';
import { testHome } from '../../support/sessions.js';

it('takes the plugin alone for a working install', async () => {
  const place = testHome();
  const installPath = join(place.root, 'plugin');
  cpSync(join(ROOT, 'dist'), installPath, { recursive: true });
  place.write(place.settingsPath, '{"enabledPlugins":{"memtoll@memtoll":true}}');
  const plugins = { 'memtoll@memtoll': [{ installPath }] };
  place.write(join(place.claude, 'plugins/installed_plugins.json'), JSON.stringify({ plugins }));
  expect(await listProblems(place)).toBe('');
});

it('says that the hooks did not run when a later session has no log, until one has', async () => {
  const place = testHome();
  await install(place);
  place.save(place.started('one', 1, { at: Date.now() + 60_000 }));
  expect(await listProblems(place)).toContain('the hooks did not run in the latest session');
  await place.kit('session-start', place.statusInput('one', { source: 'startup' }));
  expect(await listProblems(place)).toBe('');
});

it('names a hook that runs twice', async () => {
  const place = testHome();
  await install(place);
  editSettings(place, ({ hooks: { SessionStart } }) => {
    const [handler] = SessionStart[0].hooks;
    SessionStart.push({ hooks: [{ ...handler, command: `${handler.command} ` }] });
  });
  expect(await listProblems(place)).toContain('these run twice: SessionStart');
});

it("names the administrator's drop-in file that turns hooks off", async () => {
  const place = testHome();
  await install(place);
  const path = place.write(join(place.root, 'managed/managed-settings.d/20-hooks.json'), '{"disableAllHooks":true}');
  expect(await listProblems(place)).toContain(`"disableAllHooks" in ${path}`);
});
