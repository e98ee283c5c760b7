import { resolve } from 'node:path';
import { scanOf } from '../../analysis/scan.js';
import { scanTree } from '../../loader/scan-tree.js';
import { scanDocument } from '../../views/scan.js';
import { latestModel, recentWorkspace } from '../history.js';
import { modelWarnings } from '../model-warnings.js';
import { type Cli, type FormatOptions, report } from '../terminal.js';

interface ScanOptions extends FormatOptions {
  sections?: boolean;
  model?: string;
  exact?: boolean;
}

export async function run(cli: Cli, options: ScanOptions, folder: string = '.'): Promise<void> {
  const tree = scanTree(cli.where, resolve(cli.cwd, folder));
  const { sessions } = recentWorkspace(cli, tree.project);
  const model = options.model ?? latestModel(sessions);
  const answer = options.exact
    ? await (await import('../../loader/exact-counts.js')).askClient(tree.project, options.model)
    : undefined;
  const exact = answer && 'tokensByPath' in answer ? answer.tokensByPath : undefined;
  const warnings = [
    ...modelWarnings(model),
    ...(answer && 'problem' in answer ? [`Cannot get exact counts, so these are estimates: ${answer.problem}.`] : []),
  ];
  const scan = scanOf(tree, model, { sessions, withSections: options.sections, exact });
  report(options.format, { warnings, ...scan }, () => scanDocument(scan, { home: cli.where.home, warnings }));
}
