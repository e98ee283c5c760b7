// Chooses the summary's last line. Judging a project takes a second, so its answer is kept until its files change.

import { join } from 'node:path';
import { listSettingsPaths, SETTINGS_SCOPES } from '../../claude/settings.js';
import { PROJECT_CONFIG_FILE, USER_CONFIG_FILE } from '../../config/config.js';
import type { Figures } from '../../figures/figures.js';
import { sumCosts } from '../../figures/source-tally.js';
import type { NextStep, Summary } from '../../figures/summary.js';
import { KIND_TRAITS } from '../../memory/source-kinds.js';
import type { Caller } from '../../project/caller.js';
import { openCache } from '../../system/cache.js';
import { MemtollError } from '../../system/errors.js';
import { stampFile, tryStat } from '../../system/files.js';
import { hashText } from '../../system/hash.js';
import { formatIsoDay } from '../../system/time.js';

const JUDGED_PROJECTS = 3;

function stampProject({ where }: Caller, { project, memory }: Summary['projects'][number]): string {
  const loaded = memory.sources.filter(({ kind }) => KIND_TRAITS[kind].isLaunchFile).map(({ name }) => name);
  const settings = SETTINGS_SCOPES.flatMap((scope) => listSettingsPaths(scope, where, project));
  const configs = [join(where.state, USER_CONFIG_FILE), join(project, PROJECT_CONFIG_FILE)];
  return [...loaded.sort(), ...settings, ...configs].map(stampFile).join();
}

async function findProjectStep(caller: Caller, figures: Summary['projects'][number]): Promise<NextStep | null> {
  const stamp = [stampProject(caller, figures), formatIsoDay(Date.now()), figures.sessions].join();
  const cache = openCache<NextStep | null>(caller.where, `next step ${figures.project} ${hashText(stamp)}`);
  const known = cache.read();
  if (known !== undefined) return known;
  const { findBestStep } = await import('../../audit/best-step.js');
  try {
    const step = await findBestStep(caller, figures.project);
    cache.write(step);
    return step;
  } catch (error) {
    // The command that reads the project names what is wrong with it.
    if (error instanceof MemtollError) return null;
    throw error;
  }
}

/** `days` is the length of the summary's period, over which another cache lifetime would have saved what it did. */
export async function chooseNextStep(
  caller: Caller,
  { projects, nextStep }: Summary,
  days: number,
): Promise<NextStep | null> {
  const weigh = ({ memory, extensions }: Figures): number => sumCosts([memory, extensions]) ?? 0;
  const judged = projects
    .filter(({ project }) => project !== caller.where.home && tryStat(project)?.isDirectory())
    .sort((a, b) => weigh(b) - weigh(a))
    .slice(0, JUDGED_PROJECTS);
  const steps = [nextStep];
  for (const project of judged) steps.push(await findProjectStep(caller, project));
  // A busy day is not taken for every day of the month.
  const perMonth = ({ action, savedUsd }: NextStep): number =>
    action === 'cache-lifetime' ? (savedUsd * 30) / Math.max(7, days) : savedUsd;
  return steps.filter((step) => step !== null).sort((a, b) => perMonth(b) - perMonth(a))[0] ?? null;
}
