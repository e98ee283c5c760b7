// Usage: npm run bench -- [SUITE...] [--from DIR] [--megabytes N] [--large]
import { appendFileSync, rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execaSync } from 'execa';
import { globSync } from 'tinyglobby';
import { takeLock } from '../../src/history/fill.js';
import { formatCount, formatTokens, plural } from '../../src/system/format-numbers.js';
import { locate } from '../../src/system/locations.js';
import { bash, read } from '../e2e/calls.js';
import { listHookStarts } from '../e2e/hook-starts.js';
import { createWorld, tool } from '../e2e/world.js';
import { BIN, createHome, kitScript, ROOT } from '../support/home.js';
import { cachedPackage } from '../support/packages.js';
import { hasDuckDb, TEAM_QUERY } from '../support/team-query.js';
import { growHistory, growSession } from './grow.js';
import { writeExports, writeMemoryFiles, writeNotes, writeRepository } from './input.js';
import { measure, printTable, shuffle } from './measure.js';
import { recordSessions } from './record.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { from: { type: 'string' }, megabytes: { type: 'string', default: '200' }, large: { type: 'boolean' } },
});
const scale = flags.large ? 10 : 1;
const node = process.execPath;
const memtoll = (...words) => [node, BIN, ...words];
const remove = (path) => rmSync(path, { recursive: true, force: true });
const against = (names, ...baselines) => Object.fromEntries(names.map((name) => [name, baselines]));

let recording = null;
const record = () => (recording ??= recordSessions());

const findTranscripts = async () =>
  flags.from ? resolve(process.env.INIT_CWD ?? '.', flags.from) : (await record()).world.claude;
const describeHistory = (megabytes) =>
  `${flags.from ? 'Your' : 'Recorded'} transcripts grown to ${formatCount(megabytes)} MB`;
const ccusage = () => ({ command: [join(cachedPackage('ccusage', '20.0.24'), '.bin/ccusage'), 'daily', '--offline'] });

/** The later in the day, the more of today there is to read. In this zone it is between six and seven in the evening. */
function findEveningZone() {
  const hoursBehind = ((new Date().getUTCHours() - 18 + 36) % 24) - 12;
  return `Etc/GMT${hoursBehind < 0 ? '' : '+'}${hoursBehind}`;
}

async function measureFirstRun(place, wanted, { isCopied }) {
  const megabytes = growHistory(place, await findTranscripts(), wanted * scale);
  if (isCopied) for (const path of globSync('**', { cwd: place.claude, absolute: true })) execaSync('touch', [path]);
  // The background work also stops at its next session once its lock is gone.
  const forget = () => execaSync('sh', ['-c', 'for at in 1 2 3; do sleep 0.5; rm -rf "$0"; done; true', place.state]);
  const cases = {
    'The very first memtoll': { command: memtoll(), before: forget, env: { TZ: findEveningZone() } },
    ccusage: { ...ccusage(), before: forget },
    'What it leaves to the background': {
      command: [node, join(ROOT, 'dist/background.js')],
      before() {
        forget();
        takeLock(locate(place.env));
      },
      rounds: 1,
    },
  };
  printTable(
    `${describeHistory(megabytes)}${isCopied ? ', freshly copied' : ''}`,
    measure(place, cases, flags.large ? 1 : 5),
    against(Object.keys(cases).toSpliced(1, 1), 'ccusage'),
  );
}

const suites = {
  async live(place) {
    const { world, longTranscript } = await record();
    const session = growSession(place, longTranscript, world.project, 50 * scale);
    const file_path = place.write('CLAUDE.md', world.read('CLAUDE.md'));
    place.write(join(place.memory, 'MEMORY.md'), world.read(join(world.memory, 'MEMORY.md')));
    // The client gives these to every hook and to the status line.
    Object.assign(place.env, { CLAUDE_PROJECT_DIR: place.project, CLAUDE_CODE_ENTRYPOINT: 'cli' });
    const hook = (script, input) => ({
      command: [node, kitScript(script)],
      input: { session_id: 'hooks', cwd: place.project, ...input },
    });
    const hooks = {
      'SessionStart hook': hook('session-start', { source: 'startup' }),
      'InstructionsLoaded hook': hook('instructions-loaded', { file_path }),
      'The same, file just edited': {
        ...hook('instructions-loaded', { file_path }),
        before: () => appendFileSync(file_path, '.'),
      },
      'PostToolUse hook': hook('post-tool-use', {
        tool_name: 'Read',
        tool_input: { file_path: join(place.memory, 'a.md') },
        tool_response: 'x'.repeat(20_000),
      }),
      'SessionEnd hook': {
        ...hook('session-end', { transcript_path: file_path }),
        // Its archiver would read the long session again after every turn.
        env: { CLAUDE_CONFIG_DIR: join(place.root, 'no-sessions') },
        // The archiver must not slow the next case.
        after: () => execaSync('sleep', ['0.6']),
      },
    };
    const line = { command: [node, kitScript('statusline')], input: session.input };
    let firstRuns = 1;
    while ((await place.kit('statusline', session.input)).stdout.includes('catching up')) firstRuns++;
    const peer = join(cachedPackage('ccstatusline', '2.2.30'), 'ccstatusline/dist/ccstatusline.js');
    const idle = { command: [node, '-e', '0'] };
    const cases = {
      'node -e 0': idle,
      'Status line, one more turn': { ...line, before: session.append },
      'The same, with new memory text': { ...line, before: session.appendNew },
      'The same, nothing new': line,
      'node -e 0 again, as a control': idle,
      ccstatusline: { command: [node, peer], input: session.input, rounds: 7 },
      ...hooks,
    };
    const firstRun = { ...line, before: () => remove(join(place.state, 'cache')) };
    const results = {
      ...measure(place, cases, 101, shuffle),
      ...measure(place, { 'Status line, first run': firstRun }, 3),
    };
    printTable(`A recorded session grown to ${50 * scale} MB`, results, {
      ...against(Object.keys(cases).slice(2), 'node -e 0'),
      'Status line, one more turn': ['node -e 0', 'ccstatusline'],
    });
    console.log(`\nThe status line caught up in ${plural(firstRuns, 'run')}.`);
  },

  async starts() {
    const world = await createWorld();
    world.write('docs/a.md', 'Notes.\n');
    const calls = Array.from({ length: 100 }, (_, at) => {
      const file_path = world.write(`src/f${at}.ts`, '1\n');
      if (at % 10 === 0) return at % 20 === 0 ? read(world, 'docs/a.md') : bash('cat docs/a.md');
      return [
        read(world, file_path),
        bash(`wc ${file_path}`),
        tool('Write', { file_path: `${file_path}x`, content: '1' }),
      ][at % 3];
    });
    const starts = await listHookStarts(world, calls).finally(world.remove);
    console.log(`\nThe client started the hook ${starts.length} times in ${calls.length} calls, a tenth on Markdown.`);
  },

  first: (place) => measureFirstRun(place, 500, { isCopied: false }),
  copied: (place) => measureFirstRun(place, 165, { isCopied: true }),

  async history(place) {
    const megabytes = growHistory(place, await findTranscripts(), Number(flags.megabytes) * scale);
    const cases = {
      ccusage: ccusage(),
      'First summary': { command: memtoll('--all', '--by', 'day'), before: () => remove(place.state) },
      'The same, cached': { command: memtoll('--all', '--by', 'day') },
      'Parsing every line, and no more': { command: [node, join(ROOT, 'test/bench/parse-lines.mjs'), place.claude] },
      "Today's summary": { command: memtoll() },
      'HTML report': { command: memtoll('--all', '--format', 'html', '--out', 'report.html'), rounds: 1 },
    };
    printTable(
      describeHistory(megabytes),
      measure(place, cases, flags.large ? 1 : 5),
      against(Object.keys(cases).slice(1, 5), 'ccusage'),
    );
  },

  cutting(place) {
    writeMemoryFiles(place, 2000 * scale);
    const cases = { audit: { command: memtoll('audit'), exitCodes: [0, 1] }, trim: { command: memtoll('trim') } };
    printTable(`${formatCount(2000 * scale)} memory files`, measure(place, cases, flags.large ? 1 : 3));
  },

  async replay(place) {
    writeNotes(place, 220 * scale);
    const { noteTokens, pairs } = await place.json(['replay']);
    printTable(
      `${formatCount(220 * scale)} notes, ${formatTokens(noteTokens)} tokens, ${formatCount(pairs)} pairs`,
      measure(place, { replay: { command: memtoll('replay') } }, flags.large ? 1 : 3),
    );
  },

  async recall(place) {
    const [question] = writeNotes(place, 220 * scale);
    const notes = measure(place, { recall: { command: memtoll('recall', question) } }, 5);
    printTable(`${formatCount(220 * scale)} notes of about 4,500 tokens`, notes);
    const { project } = (await record()).world;
    const megabytes = growHistory(place, (await record()).world.claude, 200 * scale);
    // The recorded sessions are those of this project.
    const inProject = ['sh', '-c', 'cd "$0" && exec "$@"', project];
    const command = [...inProject, ...memtoll('recall', 'how are tokens counted', '--sessions')];
    printTable(
      `Recorded transcripts grown to ${megabytes} MB`,
      measure(place, { 'recall --sessions': { command } }, 5),
    );
  },

  scan(place) {
    writeRepository(place);
    printTable('100,000 files and a node_modules', measure(place, { scan: { command: memtoll('scan') } }, 5));
  },

  async team(place) {
    if (!hasDuckDb()) return console.log('\nThe team suite needs duckdb on the PATH.');
    const { stdout } = await (await record()).world.memtoll(['export', '--all']);
    const rows = stdout.split('\n').map((line) => JSON.parse(line));
    const lastSession = rows.filter(({ sessionId }) => sessionId === rows.at(-1).sessionId);
    const count = writeExports(place, lastSession, 100_000);
    const query = { command: ['duckdb', '-c', TEAM_QUERY] };
    printTable(`100,000 sessions in ${formatCount(count)} rows`, measure(place, { "The team's query": query }, 3));
  },
};

const unknown = positionals.find((name) => !(name in suites));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(suites).join(', ')}.`);
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0].model}`);
try {
  for (const name of positionals.length > 0
    ? positionals
    : flags.from
      ? ['first', 'copied', 'history']
      : Object.keys(suites)) {
    const place = createHome();
    try {
      await suites[name](place);
    } finally {
      place.remove();
    }
  }
} finally {
  (await recording)?.world.remove();
}
