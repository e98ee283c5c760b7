// Needs bash, whose `time` counts milliseconds, and GNU time for peak memory.
import { execaSync } from 'execa';
import { createRandom } from '../../scripts/sample/random.js';
import { formatCount } from '../../src/system/format-numbers.js';
import { median } from '../../src/system/statistics.js';

const TIMED = 'TIMEFORMAT="%3U %3S %3R"; time "$@" >/dev/null';

function runOnce(place, { command, input = {}, env = {}, exitCodes = [0], before, after }, wrapper) {
  before?.();
  const { stderr, exitCode } = execaSync(
    wrapper[0],
    [...wrapper.slice(1), ...command],
    place.options({ input: JSON.stringify(input), env }),
  );
  after?.();
  if (!exitCodes.includes(exitCode)) throw new Error(`${command.join(' ')} failed: ${stderr}`);
  return stderr.split('\n').at(-1).split(' ').map(Number);
}

const random = createRandom(1);

/** What ran just before moves a short run's time by up to 5%, so no case may always follow the same one. */
export const shuffle = (cases) =>
  cases
    .map((each) => [random.next(), each])
    .sort(([a], [b]) => a - b)
    .map(([, each]) => each);

/** Runs the cases in turn, round after round, so that a busy moment slows them all. Gives medians. */
export function measure(place, cases, rounds, order = (listed) => listed) {
  const runs = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, each] of order(Object.entries(cases))) {
      if (round > (each.rounds ?? rounds)) continue;
      const [user, system, wall] = runOnce(place, each, ['bash', '-c', TIMED, 'bash']);
      // The first round only warms the disk cache.
      if (round > 0) runs[name].push({ cpuMs: (user + system) * 1000, wallMs: wall * 1000 });
    }
  }
  return Object.fromEntries(
    Object.entries(cases).map(([name, each]) => {
      const [kilobytes] = runOnce(place, each, ['/usr/bin/time', '-f', '%M']);
      return [
        name,
        {
          runs: runs[name],
          cpuMs: median(runs[name].map((run) => run.cpuMs)),
          wallMs: median(runs[name].map((run) => run.wallMs)),
          peakMb: kilobytes / 1024,
        },
      ];
    }),
  );
}

/** A machine's speed drifts, so each run is compared with the other case's run in the same round. */
const compareRounds = ({ runs }, other, field) =>
  median(runs.slice(0, other.runs.length).map((run, round) => run[field] / other.runs[round][field])).toFixed(2);

export function printTable(title, results, baselines = {}) {
  console.log(`\n| ${title} | CPU ms | Wall ms | Peak MB | Ratio of CPU (and wall) time |\n|---|--:|--:|--:|---|`);
  for (const [name, { cpuMs, wallMs, peakMb }] of Object.entries(results)) {
    const compare = (other, field) => compareRounds(results[name], results[other], field);
    const ratios = (baselines[name] ?? []).map(
      (other) => `${compare(other, 'cpuMs')} (${compare(other, 'wallMs')}) × ${other}`,
    );
    console.log(`| ${name} | ${[cpuMs, wallMs, peakMb].map(formatCount).join(' | ')} | ${ratios.join(', ')} |`);
  }
}
