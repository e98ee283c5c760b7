import { accessSync, constants } from 'node:fs';
import { type Checkup, examineInstall, type Installation, verdict } from '../../../install/doctor.js';
import { listUnreadPolicies } from '../../claude/settings-warnings.js';
import type { History } from '../../history/history.js';
import { readEventLog } from '../../history/hook-log.js';
import { measureSpan } from '../../history/session-entry.js';
import { hasRequests } from '../../ledger/session.js';
import { line } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { RECENT_DAYS, recentPeriod } from '../../project/project.js';
import { openHistory } from '../../project/workspace.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { plural } from '../../system/format-numbers.js';
import { eventLogPath, transcriptsFolder } from '../../system/locations.js';
import { isInside } from '../../system/paths.js';
import { listAncestors } from '../../system/repository.js';
import { type FormatOptions, flagFindings, report } from '../../terminal/terminal.js';
import { type Drift, examineDrift } from './drift.js';

function examineRecords(caller: Caller, { records, warnings }: History): Checkup {
  const problems = records.flatMap(({ id, skippedLines }) => {
    const { unreadableLines } = readEventLog(eventLogPath(caller.where, id));
    return [
      skippedLines > 0 &&
        `Session ${id}: ${plural(skippedLines, 'unreadable transcript line')} skipped; the rest is counted.`,
      unreadableLines > 0 &&
        `${eventLogPath(caller.where, id)}: ${plural(unreadableLines, 'unreadable line')}. Delete them, or upgrade memtoll.`,
    ].filter((problem) => problem !== false);
  });
  return verdict(
    'Records',
    [...warnings, ...problems].slice(0, 5).join(' ') || undefined,
    `${plural(records.length, 'session')} readable (last ${RECENT_DAYS} days)`,
  );
}

function examineFolder({ where }: Caller): Checkup {
  try {
    accessSync(listAncestors(where.state).find((folder) => tryStat(folder)) ?? where.state, constants.W_OK);
    return verdict('Data folder', undefined, where.state);
  } catch {
    return verdict(
      'Data folder',
      `${where.state} is not writable, so nothing is logged. Make it writable, or set MEMTOLL_HOME.`,
      '',
    );
  }
}

/** Whatever the settings look like, a session that began after the install and left no log ran without the hooks. */
function examineLogs(
  { where, cwd }: Caller,
  { records, files }: History,
  hooks: NonNullable<Installation['hooks']>,
): Checkup {
  const latestFirst = records
    .filter(({ id, createdAt, project }) => {
      const isOwn = isInside(files.get(id)?.main?.path ?? '', transcriptsFolder(where));
      return isOwn && createdAt > hooks.since && (hooks.isEverywhere || project === resolveLinks(cwd));
    })
    .filter((record) => hasRequests(record) && !record.isCapture)
    .sort((a, b) => b.createdAt - a.createdAt);
  const logged = latestFirst.findIndex(({ id }) =>
    readEventLog(eventLogPath(where, id)).events.some(({ type }) => type !== 'quota'),
  );
  const silent = logged < 0 ? latestFirst.length : logged;
  const problem = `the hooks did not run in the latest ${silent === 1 ? 'session' : `${silent} sessions`}. Unless Claude Code ran with --bare or --safe-mode, it has dropped the settings: "claude doctor" names a value of the wrong type.`;
  return verdict(
    'Hook log',
    silent > 0 ? problem : undefined,
    logged < 0 ? 'no session since the install' : 'the latest session has one',
  );
}

function examinePolicies({ where }: Caller): Drift {
  const found = listUnreadPolicies(where);
  const unread = found.join(' and ') || 'a device profile, the Windows registry or claude.ai';
  return {
    ...verdict('Managed settings', undefined, `files are read, but policies from ${unread} are not`),
    isNotice: found.length > 0,
  };
}

/** History also gives an older session whose date it had to find out, as after an upgrade. */
function openRecentHistory(caller: Caller): History {
  const period = recentPeriod();
  const history = openHistory(caller, { period });
  return { ...history, records: history.records.filter((record) => measureSpan(record).lastAt >= period.since) };
}

export async function run(caller: Caller, options: FormatOptions): Promise<void> {
  const history = openRecentHistory(caller);
  const { checkups, hooks } = await examineInstall(caller.where, caller.cwd, caller.shippedFolder);
  const checks: Drift[] = [
    ...checkups,
    ...(hooks ? [examineLogs(caller, history, hooks)] : []),
    examinePolicies(caller),
    examineFolder(caller),
    examineRecords(caller, history),
    ...examineDrift(history.records.flatMap(({ id }) => history.files.get(id) ?? [])),
  ];
  const failed = checks.filter((check) => !check.isOk);
  const allClear = checks.some((check) => check.isNotice) ? 'Your setup is fine.' : 'All is well.';
  report(options.format, { isOk: failed.length === 0, checks }, () => [
    checks.map(({ subject, isOk, isNotice, detail }) =>
      isOk && !isNotice ? line(`ok ${subject}: ${detail}`) : { text: `! ${subject}: ${detail}`, style: 'warning' },
    ),
    [line(failed.length === 0 ? allClear : `${plural(failed.length, 'problem')} found.`)],
  ]);
  if (failed.length > 0) flagFindings();
}
