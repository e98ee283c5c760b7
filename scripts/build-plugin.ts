// Makes dist/ a Claude Code plugin. The client copies that folder alone, so it must need nothing outside it.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { HOOK_BUNDLES, HOOKED_EVENTS, NODE_IS_MISSING } from '../install/bundles.js';
import { buildHookGroups } from '../install/entries.js';
import manifest from '../package.json' with { type: 'json' };

function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** It reads the same in sh and PowerShell, and does not fail where Node is missing. */
const spellCommand = (script: string): string => `node "\${CLAUDE_PLUGIN_ROOT}/${script}"; exit 0`;

/**
 * It blocks the prompt whether Node runs or not. sh and PowerShell share no way to say "or else", so the script adds a
 * second "reason" to this JSON, and the later one counts.
 */
const REPORT_COMMAND = `echo '{"decision":"block","reason":"${NODE_IS_MISSING}"'; node "\${CLAUDE_PLUGIN_ROOT}/plugin-report.js"; echo '}'; exit 0`;

export async function buildPlugin(): Promise<void> {
  const { name, version, description, license } = manifest;
  const logging = HOOKED_EVENTS.map((event) => [
    event,
    buildHookGroups(event, spellCommand(`kit/${HOOK_BUNDLES[event]}`), { memoryServers: [], pathParts: [] }),
  ]);
  const report = {
    matcher: '^memtoll:report$',
    hooks: [{ type: 'command', command: REPORT_COMMAND }],
  };
  writeJson('dist/.claude-plugin/plugin.json', { name, version, description, license, author: { name } });
  writeJson('dist/hooks/hooks.json', {
    hooks: { ...Object.fromEntries(logging), UserPromptExpansion: [report] },
    modules: ['./mod.js'],
  });
  // The client puts bin/ on the PATH of its own shell.
  mkdirSync('dist/bin');
  writeFileSync('dist/bin/memtoll', "#!/usr/bin/env node\nimport('../memtoll.js');\n", { mode: 0o755 });
  writeFileSync('dist/bin/memtoll.cmd', '@node "%~dp0..\\memtoll.js" %*\r\n');
  cpSync('install/plugin/skills', 'dist/skills', { recursive: true });
  await build({ entryPoints: ['install/plugin/mod.ts'], outfile: 'dist/hooks/mod.js', bundle: true, format: 'esm' });
}
