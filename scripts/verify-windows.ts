// Usage: npm run verify:windows
// Runs memtoll on Windows Node under wine, and its installed commands from PowerShell and bash. See docs/windows.md.
import assert from 'node:assert/strict';
import { existsSync, linkSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOOKED_EVENTS, type HookedEvent } from '../install/bundles.js';
import { errorText } from '../src/system/errors.js';
import { TranscriptWriter } from './sample/transcript-writer.js';
import { fetchProgram, startWindows } from './verify-windows/wine.js';

const powershell = [fetchProgram('powershell', 'bin/pwsh'), '-NoProfile', '-NonInteractive', '-Command'];
const windows = startWindows(fetchProgram('nodejs=20', 'node.exe', ['--platform', 'win-64', '--no-deps']));
const { home, project } = windows;

const SHELLS: Record<string, (command: string) => string[]> = {
  PowerShell: (command) => [...powershell, command],
  'PowerShell with the quoting of 5.1': (command) => [
    ...powershell,
    `$PSNativeCommandArgumentPassing='Legacy'; ${command}`,
  ],
  bash: (command) => ['bash', '-c', command],
};

const [settingsPath, state] = [`${home}\\.claude\\settings.json`, `${home}\\.claude\\memtoll`];
const transcripts = `${home}\\.claude\\projects\\${project.replace(/[^a-zA-Z0-9]/g, '-')}`;
const [claudeMd, index] = [`${project}\\CLAUDE.md`, `${transcripts}\\memory\\MEMORY.md`];
const SETTINGS = '\uFEFF{\r\n  "model": "opus"\r\n}\r\n';
const rows = Array.from({ length: 150 }, (_, at) => `| /v1/widgets/${at} | GET | Lists the widgets of shelf ${at} |`);
const INSTRUCTIONS = [
  '# Café',
  '',
  'Never push to main.',
  '',
  '## API reference',
  '',
  '| Path | Method | Does |',
  '|---|---|---|',
  ...rows,
  '',
].join('\r\n');
const INDEX = '- [Deploys](deploys.md): how a release goes out';

const exists = (path: string): boolean => existsSync(windows.toHostPath(path));
const readSettings = () => JSON.parse(windows.read(settingsPath).replace(/^\uFEFF/, ''));

function memtoll(args: readonly string[], env?: Record<string, string>): string {
  const { exitCode, stdout, stderr } = windows.run(['node', `Z:${resolve('dist/memtoll.js')}`, ...args], '', env);
  assert.equal(exitCode, 0, `memtoll ${args.join(' ')}\n${stdout}\n${stderr}`);
  return stdout;
}

function runCommand(words: readonly string[], id: string, input: object = {}): string {
  const common = { session_id: id, cwd: project, transcript_path: `${transcripts}\\${id}.jsonl` };
  const fromClient = { CLAUDE_PROJECT_DIR: project, CLAUDE_CODE_ENTRYPOINT: 'cli' };
  const { exitCode, stdout, stderr } = windows.run(words, JSON.stringify({ ...common, ...input }), fromClient);
  assert.deepEqual({ exitCode, stderr }, { exitCode: 0, stderr: '' });
  return stdout;
}

const HOOK_INPUTS: Record<HookedEvent, object> = {
  SessionStart: { source: 'startup' },
  InstructionsLoaded: { file_path: claudeMd, load_reason: 'session_start' },
  PostToolUse: { tool_name: 'Read', tool_input: { file_path: index.replace('MEMORY', 'deploys') }, duration_ms: 4 },
  SessionEnd: { reason: 'other' },
};

async function playSession(toWords: (command: string) => string[], id: string): Promise<void> {
  const { hooks, statusLine } = readSettings();
  assert.match(runCommand(toWords(statusLine.command), id), /^mem ~[\d.]+k at start$/);
  const session = new TranscriptWriter({ sessionId: id, cwd: project, at: Date.now(), model: 'claude-opus-4-8' });
  session
    .launch([
      { path: claudeMd, text: INSTRUCTIONS },
      { path: index, text: INDEX },
    ])
    .prompt('Hello.')
    .reply();
  session.prompt('Again.').reply();
  windows.write(`${transcripts}\\${id}.jsonl`, session.take());
  assert.match(runCommand(toWords(statusLine.command), id), /^mem ~[\d.]+k · cache \d+% · \d+% of cost/);
  for (const event of HOOKED_EVENTS)
    assert.equal(runCommand(toWords(hooks[event][0].hooks[0].command), id, HOOK_INPUTS[event]), '');

  const events = windows
    .read(`${state}\\events\\${id}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    events.map(({ type }) => type),
    ['start', 'loaded', 'tool', 'end'],
  );
  assert.equal(events[0].index?.path, index);
  for (let waits = 0; !exists(`${state}\\history\\${id}.json`); waits++) {
    assert.ok(waits < 120, 'The archiver saved nothing.');
    await sleep(500);
  }
}

function cutAndUndo(args: readonly string[]): void {
  memtoll([...args, '--yes']);
  const cut = windows.read(claudeMd);
  assert.ok(cut.length < INSTRUCTIONS.length / 4 && cut.includes('Never push to main.'), cut);
  assert.doesNotMatch(cut, /\\|[^\r]\n/, 'Pointers use forward slashes, and lines keep their CRLF.');
  assert.equal(windows.read(`${home}\\linked.md`), cut);
  memtoll(['undo', '--yes']);
  assert.equal(windows.read(claudeMd), INSTRUCTIONS);
  assert.deepEqual(readdirSync(windows.toHostPath(project)), ['CLAUDE.md']);
}

const steps: Record<string, () => unknown> = {
  install() {
    memtoll(['install', '--yes']);
    assert.doesNotMatch(windows.read(settingsPath), /Lee|[^\r]\n/);
    assert.match(memtoll(['install', '--yes']), /Nothing to change/);
  },
  ...Object.fromEntries(
    Object.entries(SHELLS).map(([name, toWords], at) => [
      `the hooks and the status line, from ${name}`,
      () => playSession(toWords, `session-${at}`),
    ]),
  ),
  summary() {
    const { totals } = JSON.parse(memtoll(['summary', '--all', '--project', '.', '--json']));
    assert.equal(totals.requests, 2 * Object.keys(SHELLS).length);
    assert.ok(totals.memory.sources.some(({ name }: { name: string }) => name === claudeMd));
  },
  scan() {
    const { files } = JSON.parse(memtoll(['scan', '--json']));
    assert.deepEqual(
      files.map(({ path }: { path: string }) => path),
      [claudeMd, index],
    );
  },
  'split and undo': () => cutAndUndo(['split', 'CLAUDE.md', '--section', 'API reference', '--apply']),
  'trim and undo': () => cutAndUndo(['trim', '--apply']),
  'uninstall --purge, after which the commands do nothing'() {
    const { command } = readSettings().statusLine;
    memtoll(['uninstall', '--purge', '--yes']);
    assert.equal(windows.read(settingsPath), SETTINGS);
    for (const toWords of Object.values(SHELLS)) assert.equal(runCommand(toWords(command), 'absent'), '');
    assert.ok(!exists(state), `${state} is left.`);
  },
  'install with MEMTOLL_HOME'() {
    memtoll(['install', '--yes'], { MEMTOLL_HOME: `${home}\\$dätä` });
    const { command } = readSettings().hooks.SessionStart[0].hooks[0];
    for (const [at, toWords] of Object.values(SHELLS).entries()) {
      runCommand(toWords(command), `moved-${at}`);
      assert.ok(exists(`${home}\\$dätä\\events\\moved-${at}.jsonl`));
    }
  },
};

try {
  windows.write(settingsPath, SETTINGS);
  windows.write(claudeMd, INSTRUCTIONS);
  windows.write(index, INDEX);
  linkSync(windows.toHostPath(claudeMd), windows.toHostPath(`${home}\\linked.md`));
  console.log(windows.run(['node', '-p', "['Node', process.version, 'on', process.platform].join(' ')"]).stdout);
  for (const [name, step] of Object.entries(steps)) {
    try {
      await step();
      console.log(`ok   ${name}`);
    } catch (error) {
      console.log(`FAIL ${name}: ${errorText(error)}`);
      process.exitCode = 1;
    }
  }
} finally {
  windows.remove();
}
