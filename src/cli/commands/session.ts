import { caveatsOf } from '../../analysis/caveats.js';
import { fourCostsOf } from '../../analysis/four-costs.js';
import { detailOf } from '../../analysis/session-detail.js';
import { totalsOf } from '../../analysis/session-totals.js';
import { MemtollError } from '../../text/errors.js';
import { sessionDocument } from '../../views/session.js';
import { ageOf, findSession, hasCapturePlugin, openWorkspace } from '../history.js';
import { type Cli, type FormatOptions, report } from '../terminal.js';

export function run(cli: Cli, options: FormatOptions, prefix: string | undefined): void {
  const workspace = openWorkspace(cli, {
    wants: prefix === undefined ? undefined : (id) => id.toLowerCase().startsWith(prefix.toLowerCase()),
  });
  const session = prefix === undefined ? workspace.sessions.at(-1) : findSession(workspace.sessions, prefix);
  if (!session)
    throw new MemtollError('There is no session yet. Work in Claude Code, or see a sample with "memtoll --demo".');
  const detail = detailOf(session, workspace.prices);
  const costs = fourCostsOf([session], detail, ageOf);
  const warnings = [...workspace.warnings, ...caveatsOf([totalsOf(session, workspace.prices)], hasCapturePlugin(cli))];
  report(options.format, { warnings, ...detail, costs }, () =>
    sessionDocument(detail, { costs, warnings, home: cli.where.home }),
  );
}
