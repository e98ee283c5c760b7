// Plays the runs in turn, one side and then the other, and always removes the copies.

import type { Caller } from '../project/caller.js';
import { withInterruption } from '../system/bounded-process.js';
import { formatUsd, plural } from '../system/format-numbers.js';
import { relativeTo } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import { SIDES } from './change.js';
import { makeCopy, type Original, type Snapshot, takeSnapshot } from './copies.js';
import { type Outcome, playRun, type RunOrder } from './play-run.js';
import { requireNoOuterInstall } from './real-paths.js';
import type { RunProblem, TrialRun } from './results.js';
import { makeScratchFolder, removeFolder } from './scratch.js';
import type { Task } from './tasks.js';

/** After any other problem, the next run would meet it too. */
const PASSING_PROBLEMS: readonly RunProblem['cause'][] = ['crash', 'timeout'];
const MAX_PROBLEMS_IN_A_ROW = 4;

export interface TrialPlan extends Pick<RunOrder, 'model' | 'allow' | 'maxUsd' | 'timeoutMs'> {
  tasks: readonly Task[];
  runs: number;
  onRunEnd(progress: string): void;
}

export interface Played {
  runs: TrialRun[];
  problems: RunProblem[];
  warnings: string[];
  spentUsd: number;
  /** Why some planned runs were not made. */
  stoppedBy: 'budget' | 'problem' | 'signal' | null;
}

const describeOutcome = (outcome: Outcome): string =>
  'problem' in outcome
    ? 'no result'
    : outcome.run.isPassed === null
      ? 'done'
      : outcome.run.isPassed
        ? 'passed'
        : 'failed';

async function* playAll(
  caller: Caller,
  original: Original,
  plan: TrialPlan,
  snapshot: Snapshot,
  signal: AbortSignal,
): AsyncGenerator<Outcome> {
  const orders = Array.from({ length: plan.runs }).flatMap(() =>
    plan.tasks.flatMap((task, at) => SIDES.map((side) => ({ side, task, taskNumber: at + 1 }))),
  );
  let { maxUsd } = plan;
  for (const [at, order] of orders.entries()) {
    if (maxUsd !== undefined && maxUsd <= 0) {
      const message = `Stopped at --max-usd ${formatUsd(plan.maxUsd ?? null)}, with ${plural(orders.length - at, 'run')} to go.`;
      yield { spentUsd: 0, refusedTools: [], problem: { side: order.side, cause: 'budget', message } };
      return;
    }
    const copy = await makeCopy(original, snapshot, order.side);
    const outcome = await playRun(caller, original, copy, { ...plan, ...order, maxUsd, signal });
    removeFolder(copy.folder);
    plan.onRunEnd(`Run ${at + 1} of ${orders.length}, ${order.side}: ${describeOutcome(outcome)}`);
    maxUsd &&= maxUsd - outcome.spentUsd;
    yield outcome;
  }
}

function findStop(outcomes: readonly Outcome[]): Played['stoppedBy'] {
  const last = outcomes.at(-1);
  if (!last || !('problem' in last)) return null;
  if (last.problem.cause === 'budget') return 'budget';
  const inARow = outcomes.length - 1 - outcomes.findLastIndex((outcome) => 'run' in outcome);
  return PASSING_PROBLEMS.includes(last.problem.cause) && inARow < MAX_PROBLEMS_IN_A_ROW ? null : 'problem';
}

export const playTrial = (caller: Caller, original: Original, plan: TrialPlan): Promise<Played> =>
  withInterruption((signal) => playUntil(signal, caller, original, plan));

async function playUntil(signal: AbortSignal, caller: Caller, original: Original, plan: TrialPlan): Promise<Played> {
  const scratch = makeScratchFolder();
  const cleanUp = (): void => removeFolder(scratch);
  process.on('exit', cleanUp);
  const outcomes: Outcome[] = [];
  const warnings: string[] = [];
  let wasInterrupted = false;
  try {
    const snapshot = await takeSnapshot(original, scratch, signal);
    const commands = [
      ...plan.tasks.flatMap(({ check }) => check ?? []),
      ...plan.allow.filter((rule) => rule.startsWith('Bash')),
    ];
    if (commands.length > 0) requireNoOuterInstall(original.root, commands, snapshot.linksOut);
    const [link] = snapshot.linksOut;
    if (link && original.needsIgnored)
      warnings.push(
        `${relativeTo(link, original.root)} is a link to a folder outside the project, which was not copied.`,
      );
    for await (const outcome of playAll(caller, original, plan, snapshot, signal)) {
      outcomes.push(outcome);
      if (findStop(outcomes)) break;
    }
  } catch (error) {
    wasInterrupted = signal.aborted;
    if (!wasInterrupted) throw error;
    warnings.push('Interrupted. The run that was under way is left out.');
  } finally {
    cleanUp();
    process.off('exit', cleanUp);
  }
  const refused = [...new Set(outcomes.flatMap((outcome) => outcome.refusedTools))];
  if (refused.length > 0)
    warnings.push(`Claude was refused ${refused.join(', ')}. If the task needs that, name it with --allow.`);
  return {
    runs: outcomes.flatMap((outcome) => ('run' in outcome ? outcome.run : [])),
    problems: outcomes.flatMap((outcome) => ('problem' in outcome ? outcome.problem : [])),
    warnings,
    spentUsd: sum(outcomes.map((outcome) => outcome.spentUsd)),
    stoppedBy: wasInterrupted ? 'signal' : findStop(outcomes),
  };
}
