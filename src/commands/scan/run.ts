import { resolve } from 'node:path';
import { scanTree } from '../../memory/scan-tree.js';
import { launchFiles, type MemoryTree } from '../../memory/tree.js';
import type { Caller } from '../../project/caller.js';
import { latestModel, recentWorkspace } from '../../project/workspace.js';
import type { Locations } from '../../system/locations.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { rememberExactCounts } from '../../tokens/exact-counts.js';
import { modelWarnings } from '../../tokens/model-warnings.js';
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
  const answer = await (await import('../../claude/exact-counts.js')).askClient(tree.project, chosenModel);
  if ('problem' in answer) return { warning: `Cannot get exact counts, so these are estimates: ${answer.problem}.` };
  const { tokensByPath, model } = answer;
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
  const tree = scanTree(caller.where, resolve(caller.cwd, folder));
  const workspace = recentWorkspace(caller, tree.project);
  const { sessions } = workspace;
  const counted = options.exact ? await countExactly(caller.where, tree, options.model) : {};
  const model = options.model ?? counted.model ?? latestModel(sessions);
  const { warnings: listingWarnings, ...extensions } = scanListings(caller.where, tree.project, model);
  const whole = buildScan(tree, model, {
    sessions,
    extensions,
    withSections: options.sections,
    exact: counted.tokensByPath,
  });
  const scan = options.sections ? await maskSecrets(whole, tree) : whole;
  const warnings = [
    ...(counted.warning ? [counted.warning] : []),
    ...tree.warnings,
    ...listingWarnings,
    ...workspace.warnings,
    ...modelWarnings(model),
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
