import { resolve } from 'node:path';
import type { Session } from '../../figures/selection.js';
import { INDEX_FILE, isInstructionsFile } from '../../memory/kinds.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { warningsPanel } from '../../output/document.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import { windowTokens } from '../../pricing/window.js';
import type { Caller } from '../../project/caller.js';
import { openProject } from '../../project/project.js';
import type { Workspace } from '../../project/workspace.js';
import { inFile, MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { baseName, isInside, parentFolder } from '../../system/paths.js';
import { readNamedText } from '../../system/read-input.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { advise, type Subject } from './advice.js';
import { PUBLISHED, priceDesigns, type Workload } from './designs.js';
import { type Basis, type EstimateInputs, estimateDocument } from './view.js';
import { findCommonestModel, measureReference, measureWorkload } from './workload.js';

type EstimateOptions = FormatOptions & Partial<Workload> & { model?: string; window?: number };

/** A file in a project is carried by that project's sessions alone, in whichever worktree they ran. */
function openSessions(caller: Caller, path: string | undefined): Pick<Workspace, 'sessions' | 'prices' | 'warnings'> {
  const { allSessions, prices, warnings } = openProject(caller, path === undefined ? '.' : parentFolder(path));
  const isOwn = ({ record }: Session): boolean =>
    path !== undefined &&
    !isInside(path, caller.where.claude) &&
    record.project !== '' &&
    isInside(path, record.project);
  return { prices, warnings, sessions: allSessions.some(isOwn) ? allSessions.filter(isOwn) : allSessions };
}

/** `paths` are the file's name as typed and the file that it leads to. */
function findSubject(paths: readonly string[], options: EstimateOptions): Subject {
  if (paths.some((path) => isInstructionsFile(path) || baseName(path) === INDEX_FILE)) return 'instructions';
  return paths.length > 0 || options.fileTokens !== undefined ? 'reference' : 'example';
}

export function run(caller: Caller, options: EstimateOptions, file: string | undefined): void {
  const path = file === undefined ? undefined : resolveLinks(resolve(caller.cwd, file));
  const text = path === undefined ? undefined : readNamedText(path, MAX_MEMORY_BYTES);
  if (text?.trim() === '') throw new MemtollError(`${path} is empty. Name a file with text, or give --file-tokens.`);
  const workspace = openSessions(caller, path);
  const { sessions } = workspace;
  const usedModel = findCommonestModel(sessions);
  const model = options.model ?? usedModel ?? DEFAULT_MODEL;
  const rates = workspace.prices(model);
  if (!rates)
    throw new MemtollError(
      `There is no price for ${model}. Choose another with --model, or add it under "prices" in config.json.`,
    );

  const measured: Partial<Workload> = {
    ...measureWorkload(sessions, path),
    ...(path && text && inFile(path, () => measureReference(text, model))),
  };
  const indexShare = PUBLISHED.indexTokens / PUBLISHED.fileTokens;
  const assumed = { ...PUBLISHED, indexTokens: Math.round((options.fileTokens ?? PUBLISHED.fileTokens) * indexShare) };
  const keys = Object.keys(PUBLISHED) as (keyof Workload)[];
  const findBasis = (given: unknown, seen: unknown): Basis =>
    given !== undefined ? 'given' : seen !== undefined ? 'measured' : 'assumed';
  const inputs = {
    model,
    workload: Object.fromEntries(
      keys.map((key) => [key, options[key] ?? measured[key] ?? assumed[key]]),
    ) as unknown as Workload,
    basis: {
      model: findBasis(options.model, usedModel),
      ...Object.fromEntries(keys.map((key) => [key, findBasis(options[key], measured[key])])),
    } as EstimateInputs['basis'],
    windowTokens: options.window ?? windowTokens(model),
  };
  const prices = priceDesigns(inputs.workload, rates, inputs.windowTokens);
  const subject = findSubject(file && path ? [resolve(caller.cwd, file), path] : [], options);
  const estimate = { ...prices, ...advise(subject, prices.monthlyUsd, inputs.workload.fileTokens) };
  const warnings = [...workspace.warnings];
  report(options.format, { ...estimate, ...inputs, warnings }, () => [
    ...estimateDocument(estimate, inputs),
    warningsPanel(warnings),
  ]);
}
