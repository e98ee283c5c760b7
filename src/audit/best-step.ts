// The one command that would save most in a project, with the figures that the command itself shows.

import type { Cut } from '../cut/cut.js';
import { prepareTrim } from '../cut/prepare-trim.js';
import type { NextStep } from '../figures/summary.js';
import type { Caller } from '../project/caller.js';
import { priceSaving } from '../project/price-saving.js';
import type { Project } from '../project/project.js';
import { openProject } from '../project/project.js';
import { auditProject } from './audit-project.js';

/** A smaller saving is not worth a line in every summary. */
const LEAST_SAVED_TOKENS = 200;

function describeCut(action: NextStep['action'], project: Project, { moves, savedTokens }: Cut): NextStep {
  const [largest] = moves.toSorted((a, b) => b.savedTokens - a.savedTokens);
  const savedUsd = priceSaving(project, moves).usdPerMonth ?? 0;
  return { action, source: largest?.path, project: project.folder, savedTokens, savedUsd };
}

export async function findBestStep(caller: Caller, folder: string): Promise<NextStep | null> {
  const project = openProject(caller, folder);
  const { audit } = await auditProject(project);
  const items = audit.findings
    .filter(({ remedy, isAdvice }) => remedy && remedy.action !== 'move' && !('command' in remedy) && !isAdvice)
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
