// Chooses the summary's last line. Nobody waits for it: where judging a project would take long, that is left for later.

import { listSessionFiles } from '../../claude/transcript/session-files.js';
import type { Figures } from '../../figures/figures.js';
import { sumCosts } from '../../figures/source-tally.js';
import type { NextStep, Summary } from '../../figures/summary.js';
import type { HistoryTotals } from '../../project/cached-totals.js';
import type { Caller } from '../../project/caller.js';
import { readKeptStep } from '../../project/kept-step.js';
import { tryStat } from '../../system/files.js';
import { sum } from '../../system/statistics.js';
import { DAY_MS } from '../../system/time.js';

const JUDGED_PROJECTS = 3;
/** Up to this much history is read in about half a second. */
const QUICK_BYTES = 8 * 1024 * 1024;

async function findProjectStep(caller: Caller, folder: string, history: HistoryTotals): Promise<NextStep | null> {
  const kept = readKeptStep(caller.where, folder);
  const lastStart = history.totals.findLast(({ project }) => project === folder)?.startedAt ?? 0;
  if (kept && kept.at >= Math.max(lastStart, Date.now() - DAY_MS)) return kept.step;
  const bytes = sum(
    [...history.files.values()]
      .flatMap((files) => (files ? listSessionFiles(files) : []))
      .map(({ sizeBytes }) => sizeBytes),
  );
  if (bytes <= QUICK_BYTES || !caller.leaveForLater)
    return (await import('../../audit/best-step.js')).judgeProject(caller, folder);
  caller.leaveForLater(folder);
  return kept?.step ?? null;
}

/** `days` is the length of the summary's period, over which another cache lifetime would have saved what it did. */
export async function chooseNextStep(
  caller: Caller,
  { projects, nextStep }: Summary,
  history: HistoryTotals,
  days: number,
): Promise<NextStep | null> {
  const weigh = ({ memory, extensions }: Figures): number => sumCosts([memory, extensions]) ?? 0;
  const judged = projects
    .filter(({ project }) => project !== caller.where.home && tryStat(project)?.isDirectory())
    .sort((a, b) => weigh(b) - weigh(a))
    .slice(0, JUDGED_PROJECTS);
  const steps = [nextStep];
  for (const { project } of judged) steps.push(await findProjectStep(caller, project, history));
  // A busy day is not taken for every day of the month.
  const perMonth = ({ action, savedUsd }: NextStep): number =>
    action === 'cache-lifetime' ? (savedUsd * 30) / Math.max(7, days) : savedUsd;
  return steps.filter((step) => step !== null).sort((a, b) => perMonth(b) - perMonth(a))[0] ?? null;
}
