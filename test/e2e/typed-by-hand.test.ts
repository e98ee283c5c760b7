import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { createHome, kitScript } from '../support/home.js';
import { waitUntil } from './wait.js';

it.each([
  ['session-end', {}],
  ['statusline', {}],
  ['session-start', { CLAUDE_PROJECT_DIR: '.' }],
  ['post-tool-use', { CLAUDE_CODE_ENTRYPOINT: 'cli' }],
])('%s, typed into a terminal with %j, says what it is for and does not wait', async (script, env) => {
  const place = createHome();
  const tmux = (...words) =>
    execaSync('tmux', ['-S', join(place.root, 'tmux'), '-f', '/dev/null', ...words], place.options({ env }));
  onTestFinished(() => {
    tmux('kill-server');
    place.remove();
  });
  tmux('new-session', '-d', 'sh', '-c', '"$@" 2>message && touch ended', 'sh', process.execPath, kitScript(script));
  await waitUntil(() => existsSync(join(place.project, 'ended')), 'the script to end');
  expect(place.read('message')).toContain('To see your figures, run "memtoll".');
});
