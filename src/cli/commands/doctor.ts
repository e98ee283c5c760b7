import { accessSync, constants } from 'node:fs';
import { type Checkup, examineInstall, verdict } from '../../../install/doctor.js';
import { readEventLog } from '../../events/log.js';
import { ancestorsOf } from '../../memory/repository.js';
import { statOf } from '../../platform/files.js';
import { eventLogPath } from '../../platform/locations.js';
import { loadHistory } from '../../store/history.js';
import { plural } from '../../text/numbers.js';
import { line } from '../../views/document.js';
import { deferredOf } from '../deferred.js';
import { RECENT_DAYS, recentPeriod } from '../history.js';
import { type Cli, EXIT_FINDINGS, type FormatOptions, report } from '../terminal.js';

function examineRecords(cli: Cli): Checkup {
  const { records, warnings } = loadHistory(cli.where, {
    since: recentPeriod().since,
    launchOnDisk: (folder) => deferredOf(cli).launchOnDisk(cli.where, folder),
  });
  const problems = records.flatMap(({ id, skippedLines }) => {
    const { unreadableLines } = readEventLog(eventLogPath(cli.where, id));
    return [
      skippedLines > 0 &&
        `Session ${id}: ${plural(skippedLines, 'unreadable transcript line')} skipped; the rest is counted.`,
      unreadableLines > 0 &&
        `${eventLogPath(cli.where, id)}: ${plural(unreadableLines, 'unreadable line')}. Delete them, or upgrade memtoll.`,
    ].filter((problem) => problem !== false);
  });
  return verdict(
    'Records',
    [...warnings, ...problems].slice(0, 5).join(' ') || undefined,
    `${plural(records.length, 'session')} readable (last ${RECENT_DAYS} days)`,
  );
}

function examineFolder({ where }: Cli): Checkup {
  try {
    accessSync(ancestorsOf(where.state).find((folder) => statOf(folder)) ?? where.state, constants.W_OK);
    return verdict('Data folder', undefined, where.state);
  } catch {
    return verdict(
      'Data folder',
      `${where.state} is not writable, so nothing is logged. Make it writable, or set MEMTOLL_HOME.`,
      '',
    );
  }
}

export async function run(cli: Cli, options: FormatOptions): Promise<number> {
  const checks = [
    ...(await examineInstall(cli.where, cli.cwd, cli.shippedFolder)),
    examineFolder(cli),
    examineRecords(cli),
  ];
  const failed = checks.filter((check) => !check.isOk);
  report(options.format, { isOk: failed.length === 0, checks }, () => [
    checks.map(({ subject, isOk, detail }) =>
      isOk ? line(`ok ${subject}: ${detail}`) : { text: `! ${subject}: ${detail}`, style: 'warning' },
    ),
    [line(failed.length === 0 ? 'All is well.' : `${plural(failed.length, 'problem')} found.`)],
  ]);
  return failed.length === 0 ? 0 : EXIT_FINDINGS;
}
