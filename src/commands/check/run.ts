import { join, resolve } from 'node:path';
import { PROJECT_CONFIG_FILE } from '../../config/config.js';
import { readConfigFile } from '../../config/read-config.js';
import { findCheckout, loadCommit, loadWorkTree } from '../../memory/repository-tree.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import type { Caller } from '../../project/caller.js';
import { MemtollError } from '../../system/errors.js';
import { type FormatOptions, flagFindings, print, report } from '../../terminal/terminal.js';
import { modelWarnings } from '../../tokens/model-warnings.js';
import { checkLimits } from './check.js';
import { checkDocument, renderGithub } from './view.js';

interface CheckOptions extends FormatOptions<'table' | 'json' | 'markdown' | 'github'> {
  budget?: number;
  base?: string;
  maxGrowth?: number;
  model?: string;
}

export function run(caller: Caller, options: CheckOptions, folder: string = '.'): void {
  const checkout = findCheckout(resolve(caller.cwd, folder));
  // The user's own config and true counts are not used: the answer must be the same on every machine.
  const configured =
    [checkout.root, checkout.project]
      .map((each) => readConfigFile(join(each, PROJECT_CONFIG_FILE)).check)
      .findLast(Boolean) ?? {};
  const ref = options.base ?? configured.base;
  if (options.maxGrowth !== undefined && ref === undefined)
    throw new MemtollError('--max-growth needs a ref to compare with. Add --base, as in --base origin/main.');
  const limits = {
    ...configured,
    budgetTokens: options.budget ?? configured.budgetTokens,
    maxGrowthTokens: options.maxGrowth ?? configured.maxGrowthTokens,
    model: options.model ?? configured.model ?? DEFAULT_MODEL,
  };
  const check = checkLimits({
    root: checkout.root,
    tree: loadWorkTree(checkout),
    base: ref === undefined ? undefined : { ref, tree: loadCommit(checkout, ref) },
    limits,
  });

  const warnings = [...check.warnings, ...modelWarnings(limits.model)];
  if (limits.maxGrowthTokens !== undefined && ref === undefined) warnings.push('Growth was not checked: add --base.');
  if ((limits.budgetTokens ?? limits.maxGrowthTokens ?? limits.fileBudgetTokens) === undefined) {
    warnings.push(
      `No limit is set, so only imports were checked. Add --budget or --max-growth, or "check" in ${PROJECT_CONFIG_FILE}.`,
    );
  }
  if (options.format === 'github') print(renderGithub(check, warnings));
  else report(options.format, { ...check, warnings }, () => checkDocument(check, warnings));
  if (!check.isOk) flagFindings();
}
