// Plays conversations on real clients, and compares memtoll's figures with the requests that the clients sent.
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { compareWithWire, describeDifference } from '../test/e2e/compare.js';
import { generateConversation, toScenario } from '../test/e2e/generated/conversation.js';
import { shrink } from '../test/e2e/generated/shrink.js';
import { hardScenarios } from '../test/e2e/hard-scenarios.js';
import { isRecorded, openRecording, record } from '../test/e2e/recording.js';
import { scenarios } from '../test/e2e/scenarios.js';
import { createHome } from '../test/support/home.js';

const GENERATED_COUNTS: Record<string, number> = { '2.1.358': 200, '2.1.280': 50, '2.1.240': 50 };
const SCRIPTED = {
  ...Object.fromEntries(Object.entries(scenarios).map(([name, run]) => [name, { run }])),
  ...Object.fromEntries(
    Object.entries(hardScenarios).map(([name, hard]) => [name, { versions: ['2.1.358'], ...hard }]),
  ),
};

const flags = new Command('npm run verify:clients --')
  .option('--client <version...>', 'the clients to play', Object.keys(GENERATED_COUNTS))
  .option('--count <number>', 'conversations on each client (default: 200 on 2.1.358, else 50)', Number)
  .option('--seed <number>', 'the seed of the first conversation', Number, 1)
  .option('--scripted [name...]', 'play the scripted conversations, or those named, in place of generated ones')
  .option('--keep <folder>', 'keep recordings there, and compare those already there without playing them again')
  .option('--no-shrink', 'do not search for the smallest form of the first conversation that differs')
  .parse()
  .opts();
const folder = flags.keep ? resolve(flags.keep) : realpathSync(mkdtempSync(join(tmpdir(), 'memtoll-verify-')));

function listJobs(version: string) {
  if (flags.scripted) {
    const names: string[] = flags.scripted === true ? Object.keys(SCRIPTED) : flags.scripted;
    return names.map((name) => ({ name, scenario: SCRIPTED[name], conversation: undefined }));
  }
  return Array.from({ length: flags.count ?? GENERATED_COUNTS[version] ?? 50 }, (_, at) => {
    const conversation = generateConversation(flags.seed + at, version);
    return { name: String(flags.seed + at), scenario: toScenario(conversation, version), conversation };
  });
}

/** Gives memtoll a new state folder with the hook logs alone, so that nothing an earlier build worked out is used. */
async function compareAgain(root: string, scenario) {
  const recording = openRecording(root);
  const state = mkdtempSync(join(tmpdir(), 'memtoll-state-'));
  const logs = join(recording.state, 'events');
  if (existsSync(logs)) cpSync(logs, join(state, 'events'), { recursive: true });
  recording.env.MEMTOLL_HOME = state;
  return compareWithWire(recording, scenario).finally(() => rmSync(state, { recursive: true }));
}

/** The smallest conversation in which the same check fails for the same source. Its recording stays in `root`. */
async function findSmallest(conversation, version: string, root: string, difference) {
  const identify = ({ check, subject }) => `${check} ${subject.replace(/\d+/g, '')}`;
  const play = (smaller) => record(toScenario(smaller, version), { version, root, conversation: smaller });
  const smallest = await shrink(conversation, async (smaller) => {
    // Without one of its options, a move may be impossible to play.
    const recording = await play(smaller).catch(() => undefined);
    if (!recording) return false;
    const { differences } = await compareWithWire(recording);
    return differences.some((found) => identify(found) === identify(difference));
  });
  await play(smallest);
  return smallest;
}

async function verifyClient(version: string) {
  const counts = { conversations: 0, requests: 0, copies: 0, equal: 0, 'equal within a limit': 0, different: 0 };
  const limitCounts = new Map<string, number>();
  let firstFailure: { conversation: unknown; difference: unknown } | undefined;
  for (const { name, scenario, conversation } of listJobs(version)) {
    if (!scenario) throw new Error(`No scripted conversation is called ${name}. Try: ${Object.keys(SCRIPTED)}`);
    if (scenario.versions?.includes(version) === false) continue;
    const root = join(folder, `${version}-${name}`);
    const recording = isRecorded(root)
      ? undefined
      : await record(scenario, { version, root, conversation }).catch((error: Error) => error);
    if (recording instanceof Error) {
      console.log(`NOT PLAYED ${root}: ${recording.message.split('\n', 1)[0]}`);
      process.exitCode = 1;
      continue;
    }
    const { summary, copies, differences, limits } = await (recording
      ? compareWithWire(recording, scenario)
      : compareAgain(root, scenario));
    counts.conversations++;
    counts.requests += summary.totals.requests;
    counts.copies += copies;
    counts[differences.length > 0 ? 'different' : limits.length > 0 ? 'equal within a limit' : 'equal']++;
    for (const limit of limits) limitCounts.set(limit, (limitCounts.get(limit) ?? 0) + 1);
    if (differences.length > 0) {
      console.log([`DIFFERENT ${root}`, ...differences.map(describeDifference)].join('\n  '));
      process.exitCode = 1;
      firstFailure ??= conversation && { conversation, difference: differences[0] };
    } else if (!flags.keep) createHome({ root }).remove();
  }
  const totals = Object.entries(counts).map(([what, count]) => `${count} ${what}`);
  console.log(`${version}: ${totals.join(', ')}`);
  for (const [limit, count] of limitCounts) console.log(`  in ${count}, ${limit}`);
  if (!firstFailure || !flags.shrink) return;
  const root = join(folder, `${version}-smallest`);
  const smallest = await findSmallest(firstFailure.conversation, version, root, firstFailure.difference);
  console.log(`The first difference also shows in ${root}, which is:\n${JSON.stringify(smallest)}`);
}

for (const version of flags.client) await verifyClient(version);
