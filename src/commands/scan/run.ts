import { findWindowTokens } from '../../claude/model-choice.js';
import { readClientSettings } from '../../claude/settings.js';
import { launchFiles, type MemoryTree } from '../../memory/tree.js';
import type { Caller } from '../../project/caller.js';
import { listProjectWarnings, openProject } from '../../project/project.js';
import { errorText } from '../../system/errors.js';
import type { Locations } from '../../system/locations.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { readExactCounts, rememberExactCounts } from '../../tokens/exact-counts.js';
import { scanListings } from './listings.js';
import { buildScan, type Scan, warnOfClientLimit } from './scan.js';
import { scanDocument } from './view.js';

interface ScanOptions extends FormatOptions {
  sections?: boolean;
  all?: boolean;
  model?: string;
  exact?: boolean;
}

interface Counted {
  /** The model that the client counted for. */
  model?: string;
  tokensByPath?: ReadonlyMap<string, number>;
  warning?: string;
}

async function countExactly(where: Locations, tree: MemoryTree, chosenModel: string | undefined): Promise<Counted> {
  const { askClient } = await import('../../claude/exact-counts.js');
  const { tokensByPath, model } = await askClient(where, tree.project, chosenModel);
  // Behind a gateway, another maker's model may have counted.
  if (!model?.includes('claude')) return { tokensByPath, model };
  // The count of an index that is cut short includes the client's warning, so it is not the text's own.
  const counted = launchFiles(tree).flatMap(({ path, text, cutLines }) => {
    const tokens = tokensByPath.get(path);
    return tokens === undefined || cutLines ? [] : [{ text, tokens }];
  });
  return { tokensByPath, model, warning: rememberExactCounts(where, model, counted) };
}

/** Headings are the user's own text, and may hold a key. */
async function maskSecrets(scan: Scan, tree: MemoryTree): Promise<Scan> {
  const { createMask, findSecrets, maskStrings } = await import('../../system/secrets.js');
  return maskStrings(scan, createMask(await findSecrets(tree.files.filter(({ kind }) => kind !== 'topic'))));
}

export async function run(caller: Caller, options: ScanOptions, folder: string = '.'): Promise<void> {
  const project = openProject(caller, folder, options);
  const { tree, sessions } = project;
  const explain = (error: unknown): Counted => ({
    warning: `Cannot get exact counts, so these are estimates: ${errorText(error)}`,
  });
  const counted = options.exact ? await countExactly(caller.where, tree, options.model).catch(explain) : {};
  const model = options.model ?? counted.model ?? project.model;
  const { warnings: listingWarnings, ...extensions } = scanListings(caller.where, tree.project, model);
  const whole = buildScan(tree, model, {
    sessions,
    prices: project.prices,
    extensions,
    withSections: options.sections,
    exact: counted.tokensByPath,
    windowTokens: findWindowTokens(model, caller.where, readClientSettings(caller.where, tree.project)),
    earlierCounts: readExactCounts(caller.where),
  });
  const scan = options.sections ? await maskSecrets(whole, tree) : whole;
  const warnings = [
    ...(counted.warning ? [counted.warning] : []),
    ...listProjectWarnings({ ...project, model }),
    ...listingWarnings,
    ...warnOfClientLimit(scan),
  ];
  const view = {
    home: caller.where.home,
    warnings,
    listsAll: options.all,
    listsLazyFiles: options.all || options.sections,
  };
  report(options.format, { warnings, ...scan }, () => scanDocument(scan, view));
}
