import { confidenceInterval, sum } from '../system/statistics.js';
import { SIDES } from './change.js';
import type { TrialRun } from './results.js';

export interface Verdict {
  hasPassedLess: boolean;
  conclusion: string;
}

/** One tail of a test at the 5% level. */
const UNLIKELY = 0.025;

interface Score {
  passed: number;
  judged: number;
}

/** The low end of the 95% interval of the later pass rate less the earlier, from each side's Wilson interval (Newcombe's method). */
function boundChange(before: Score, after: Score): number {
  const [was, is] = [before.passed / before.judged, after.passed / after.judged];
  const [, wasHigh] = confidenceInterval(before.passed, before.judged);
  const [isLow] = confidenceInterval(after.passed, after.judged);
  return is - was - Math.hypot(is - isLow, wasHigh - was);
}

/** The chance that so few of all passes fall on the later side, were the sides alike (Fisher's exact test). */
function computeChance(before: Score, after: Score): number {
  const logChoose = (all: number, some: number): number =>
    sum(Array.from({ length: some }, (_, at) => Math.log((all - at) / (at + 1))));
  const [passes, runs] = [before.passed + after.passed, before.judged + after.judged];
  const counts = Array.from({ length: after.passed + 1 }, (_, at) => at).filter((own) => passes - own <= before.judged);
  return sum(
    counts.map((own) =>
      Math.exp(logChoose(after.judged, own) + logChoose(before.judged, passes - own) - logChoose(runs, passes)),
    ),
  );
}

/** One sentence. Runs can show that a change breaks something, and never that it breaks nothing. */
export function judgeTrial(runs: readonly TrialRun[]): Verdict {
  const say = (conclusion: string, hasPassedLess: boolean = false): Verdict => ({ conclusion, hasPassedLess });
  // A task that finished on one side only would count for or against that side alone.
  const isOnBothSides = ({ task }: TrialRun): boolean =>
    SIDES.every((side) => runs.some((run) => run.side === side && run.task === task));
  const comparable = runs.filter(isOnBothSides);
  const judged = comparable.filter((run) => run.isPassed !== null);
  if (comparable.length === 0) return say('No task finished on both sides, so the trial cannot compare them.');
  if (judged.length === 0)
    return say(
      'With no --expect or --check, these runs show what the change saves, but cannot show that the work still succeeds.',
    );

  const [before, after] = SIDES.map((side): Score => {
    const own = judged.filter((run) => run.side === side);
    return { passed: own.filter((run) => run.isPassed).length, judged: own.length };
  }) as [Score, Score];
  if (before.passed + after.passed === 0)
    return say(
      'No run passed on either side, so the trial cannot judge the change: check the task and what it expects.',
    );
  const change = after.passed / after.judged - before.passed / before.judged;
  const low = boundChange(before, after);
  const scores = `${after.passed} of ${after.judged} after, ${before.passed} of ${before.judged} before`;
  if (change < 0)
    return say(
      `The task passed less often with the change (${scores}), ${computeChance(before, after) < UNLIKELY ? 'by more than chance is likely to explain' : 'though so few runs cannot tell that from chance'}.`,
      true,
    );
  const limit =
    low < 0
      ? `but these runs cannot rule out a drop of up to ${Math.ceil(-low * 100)} points, or harm to other tasks`
      : 'but these runs cannot rule out harm to other tasks';
  return say(`The task passed ${change > 0 ? 'more' : 'as'} often with the change (${scores}), ${limit}.`);
}
