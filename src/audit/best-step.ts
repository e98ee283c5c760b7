// The one command that would save most in a project, with the figures that the command itself shows.

import type { Cut } from '../cut/cut.js';
import { prepareTrim } from '../cut/prepare-trim.js';
import type { NextStep } from '../figures/summary.js';
import { launchFiles } from '../memory/tree.js';
import type { Caller } from '../project/caller.js';
import { keepStep } from '../project/kept-step.js';
import { priceSaving } from '../project/price-saving.js';
import { openProject, type Project } from '../project/project.js';
import { MemtollError } from '../system/errors.js';
import { auditProject } from './audit-project.js';
import type { Finding } from './finding.js';

/** A smaller saving is not worth a line in every summary. */
const LEAST_SAVED_TOKENS = 200;
/** The audit's savings that neither kind of trim makes. */
const SAVING_RULES = ['unscoped-rule', 'duplicate', 'hook-repeated', 'idle-server'];

function describeCut(action: NextStep['action'], project: Project, { moves, savedTokens }: Cut): NextStep {
  const [largest] = moves.toSorted((a, b) => b.savedTokens - a.savedTokens);
  const savedUsd = priceSaving(project, moves).usdPerMonth ?? 0;
  return { action, source: largest?.path, project: project.folder, savedTokens, savedUsd };
}

function findBestStep(project: Project, findings: readonly Finding[]): NextStep | null {
  const items = findings
    .filter(({ remedy }) => remedy && !('command' in remedy))
    .map(
      ({ path, savedTokens, savedUsdPerMonth }): NextStep => ({
        action: 'audit',
        source: path,
        project: project.folder,
        savedTokens,
        savedUsd: savedUsdPerMonth ?? 0,
      }),
    );
  const steps = [
    describeCut('trim', project, prepareTrim(project, {}).cut),
    describeCut('trim-unused', project, prepareTrim(project, { unused: true }).cut),
    ...items,
  ];
  return (
    steps
      .filter(({ savedTokens = 0, savedUsd }) => savedTokens >= LEAST_SAVED_TOKENS && savedUsd > 0)
      .sort((a, b) => b.savedUsd - a.savedUsd)[0] ?? null
  );
}

/** Finds a project's best step, and keeps it for later summaries. */
export async function judgeProject(caller: Caller, folder: string): Promise<NextStep | null> {
  try {
    const project = openProject(caller, folder);
    const step = findBestStep(project, (await auditProject(project, SAVING_RULES)).audit.findings);
    keepStep(
      caller.where,
      folder,
      launchFiles(project.tree).map(({ path }) => path),
      step,
    );
    return step;
  } catch (error) {
    // The command that reads the project names what is wrong with it.
    if (!(error instanceof MemtollError)) throw error;
    keepStep(caller.where, folder, [], null);
    return null;
  }
}
