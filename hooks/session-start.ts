import { appendFileSync } from 'node:fs';
import { readClientSettings } from '../src/claude/settings.js';
import { readAutoMemory } from '../src/memory/auto-memory.js';
import { asString } from '../src/system/json.js';
import type { Environment } from '../src/system/locations.js';
import { shellWord } from '../src/system/plain-text.js';
import { readCachedFacts } from './file-facts.js';
import { runHook } from './run-hook.js';

/** The client leaves a plugin's programs off its shell's PATH when their folder has a quote or a `$` in its name. */
function addPluginToPath({ CLAUDE_PLUGIN_ROOT: root, CLAUDE_ENV_FILE: file }: Environment): void {
  try {
    if (root && file && /[^\w /\\:.@+-]/.test(root))
      appendFileSync(file, `export PATH="$PATH":${shellWord(`${root}/bin`)}\n`);
  } catch {
    // Only /memtoll:trim needs it.
  }
}

addPluginToPath(process.env);
runHook('SessionStart', (call) => {
  const { input, where, project } = call;
  // A subagent's compaction does not reload the main thread's memory.
  if (input.agent_id) return;
  const autoMemory = readAutoMemory(where, project, readClientSettings(where, project), (path) =>
    readCachedFacts(call, path, true),
  );
  const source = asString(input.source) ?? 'startup';
  call.log({ type: 'start', source, agent: asString(input.agent_type), ...autoMemory });
});
