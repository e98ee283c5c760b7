import { auditProject } from '../../audit/audit-project.js';
import { spellCommand } from '../../audit/remedy.js';
import { noteAuditMoves } from '../../cut/audit-items.js';
import type { Caller } from '../../project/caller.js';
import { openProject } from '../../project/project.js';
import { hideScratchFolder, SAMPLE_NOTICE, withSample } from '../../project/sample.js';
import { resolveLinks } from '../../system/files.js';
import { type FormatOptions, flagFindings, report } from '../../terminal/terminal.js';
import { auditDocument } from './view.js';

interface AuditOptions extends FormatOptions {
  all?: boolean;
  rule?: string[];
  model?: string;
  demo?: boolean;
}

async function reportAudit(caller: Caller, options: AuditOptions, folder: string): Promise<void> {
  const { audit, moves, project, ...found } = await auditProject(openProject(caller, folder, options), options.rule);
  const warnings = [...(options.demo ? [SAMPLE_NOTICE] : []), ...found.warnings];
  const view = { cwd: resolveLinks(caller.cwd), home: caller.where.home, showsAll: options.all, warnings };
  if (!options.demo) noteAuditMoves(project, view.cwd, moves);
  const findings = audit.findings.map(({ remedy, ...finding }, at) => ({
    number: at + 1,
    ...finding,
    command: remedy && spellCommand(remedy, view, at + 1),
    setting: remedy?.action === 'setting' ? { path: remedy.path, add: remedy.setting } : undefined,
  }));
  const tidy = <Value extends object>(value: Value): Value => (options.demo ? hideScratchFolder(value, caller) : value);
  report(options.format, tidy({ warnings, ...audit, findings }), () => tidy(auditDocument(audit, view)));
  if (!options.demo && audit.findings.some(({ group }) => group !== 'keep')) flagFindings();
}

export function run(caller: Caller, options: AuditOptions, folder: string = '.'): Promise<void> {
  return options.demo
    ? withSample(caller, (sample) => reportAudit(sample, options, '.'))
    : reportAudit(caller, options, folder);
}
