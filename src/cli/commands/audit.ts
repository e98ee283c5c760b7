import { resolve } from 'node:path';
import type { Finding } from '../../analysis/audit/finding.js';
import { linesOf, textIn } from '../../markdown/blocks.js';
import type { MemoryTree } from '../../memory/tree.js';
import { realPathOf } from '../../platform/files.js';
import type { AuditItem } from '../../split/previews.js';
import { noteAuditItems } from '../../split/previews.js';
import { hashText } from '../../text/hash.js';
import { auditDocument, commandFor } from '../../views/audit.js';
import { auditProject } from '../audit-project.js';
import type { Cli, FormatOptions } from '../terminal.js';
import { EXIT_FINDINGS, report } from '../terminal.js';

function itemOf({ remedy }: Finding, tree: MemoryTree): AuditItem {
  if (remedy?.action !== 'split') return null;
  const { path, range, section } = remedy;
  const text = textIn(linesOf(tree.files.find((file) => file.path === path)?.raw ?? ''), range);
  return { path, lineCount: range.end - range.start, isSection: section !== undefined, hash: hashText(text) };
}

export async function run(
  cli: Cli,
  options: FormatOptions & { all?: boolean; model?: string },
  folder: string = '.',
): Promise<number> {
  const { audit, tree, warnings } = await auditProject(cli, resolve(cli.cwd, folder), options.model);
  const view = { cwd: realPathOf(cli.cwd), home: cli.where.home, showsAll: options.all, warnings };
  noteAuditItems(
    cli.where,
    view.cwd,
    audit.findings.map((finding) => itemOf(finding, tree)),
  );
  const findings = audit.findings.map(({ remedy, ...finding }, at) => ({
    number: at + 1,
    ...finding,
    command: remedy && commandFor(remedy, view),
  }));
  report(options.format, { warnings, ...audit, findings }, () => auditDocument(audit, view));
  return audit.findings.some(({ group }) => group !== 'keep') ? EXIT_FINDINGS : 0;
}
