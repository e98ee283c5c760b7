import { resolve, sep } from 'node:path';
import type { Workload } from '../../analysis/designs.js';
import { estimateOf, PUBLISHED } from '../../analysis/designs.js';
import type { Session } from '../../analysis/selection.js';
import { commonestModel, measureReference, measureWorkload } from '../../analysis/workload.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { realPathOf } from '../../platform/files.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import { windowTokens } from '../../pricing/window.js';
import { MemtollError } from '../../text/errors.js';
import { isInside } from '../../text/paths.js';
import { warningsOf } from '../../views/document.js';
import type { Basis, EstimateInputs } from '../../views/estimate.js';
import { estimateDocument, recommendationOf } from '../../views/estimate.js';
import { openWorkspace, recentPeriod } from '../history.js';
import { readNamedText } from '../read-input.js';
import type { Cli, FormatOptions } from '../terminal.js';
import { report } from '../terminal.js';

type EstimateOptions = FormatOptions & Partial<Workload> & { model?: string; window?: number };

/** A file in a project is carried by that project's sessions alone. */
function sessionsFor(all: readonly Session[], path: string | undefined): readonly Session[] {
  const own = all.filter(({ record }) => path !== undefined && record.project !== '' && isInside(path, record.project));
  return own.length > 0 && !path?.includes(`${sep}.claude${sep}CLAUDE.md`) ? own : all;
}

export function run(cli: Cli, options: EstimateOptions, file: string | undefined): void {
  const path = file === undefined ? undefined : realPathOf(resolve(cli.cwd, file));
  const text = path === undefined ? undefined : readNamedText(path, MAX_MEMORY_BYTES);
  if (text?.trim() === '') throw new MemtollError(`${path} is empty. Name a file with text, or give --file-tokens.`);
  const workspace = openWorkspace(cli, { period: recentPeriod() });
  const sessions = sessionsFor(workspace.sessions, path);
  const usedModel = commonestModel(sessions);
  const model = options.model ?? usedModel ?? DEFAULT_MODEL;
  const rates = workspace.prices(model);
  if (!rates)
    throw new MemtollError(
      `There is no price for ${model}. Choose another with --model, or add it under "prices" in config.json.`,
    );

  const measured: Partial<Workload> = {
    ...measureWorkload(sessions, path),
    ...(text && measureReference(text, model)),
  };
  const indexShare = PUBLISHED.indexTokens / PUBLISHED.fileTokens;
  const assumed = { ...PUBLISHED, indexTokens: Math.round((options.fileTokens ?? PUBLISHED.fileTokens) * indexShare) };
  const keys = Object.keys(PUBLISHED) as (keyof Workload)[];
  const basisOf = (given: unknown, seen: unknown): Basis =>
    given !== undefined ? 'given' : seen !== undefined ? 'measured' : 'assumed';
  const inputs = {
    model,
    workload: Object.fromEntries(
      keys.map((key) => [key, options[key] ?? measured[key] ?? assumed[key]]),
    ) as unknown as Workload,
    basis: {
      model: basisOf(options.model, usedModel),
      ...Object.fromEntries(keys.map((key) => [key, basisOf(options[key], measured[key])])),
    } as EstimateInputs['basis'],
    windowTokens: options.window ?? windowTokens(model),
  };
  const estimate = estimateOf(inputs.workload, rates, inputs.windowTokens);
  report(
    options.format,
    {
      ...estimate,
      recommendation: recommendationOf(estimate, inputs.workload),
      ...inputs,
      warnings: [...workspace.warnings],
    },
    () => [...estimateDocument(estimate, inputs), warningsOf([...workspace.warnings])],
  );
}
