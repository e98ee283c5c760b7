// Computes a session's record anew from its transcripts, and joins it with what was known before.
import { isCoworkSandbox } from '../claude/cowork.js';
import { openSessionTranscripts } from '../claude/transcript/open-transcript.js';
import { listSessionFiles } from '../claude/transcript/session-files.js';
import type { HookEvent } from '../ledger/hook-events.js';
import { recordSession } from '../ledger/record-session.js';
import type { LaunchSet } from '../memory/launch-set.js';
import { eventLogPath, type Locations } from '../system/locations.js';
import type { ExactCounts } from '../tokens/estimate.js';
import type { Holding } from './catalog.js';
import { readEventLog } from './hook-log.js';
import { settleOwnersWith } from './line-owners.js';
import { mergeRecords } from './merge-records.js';
import type { DescribeProject } from './projects.js';
import { holdsAllRead, markAsRead } from './read-marks.js';
import { holdsAllRequests } from './request-ids.js';
import type { StoredSession } from './stored-session.js';

/** What a record depends on, beside the session's own files. */
export interface Surroundings {
  describeProject: DescribeProject;
  exact: ExactCounts;
  launchOnDisk(where: Locations, project: string): LaunchSet | undefined;
}

const joinEvents = (first: readonly HookEvent[], second: readonly HookEvent[]): HookEvent[] =>
  first.length === 0
    ? [...second]
    : [...new Map([...first, ...second].map((event) => [JSON.stringify(event), event])).values()];

/** Joins two records of one session. `trusted` wins wherever `other` knows no better. */
export const mergeStored = (trusted: StoredSession, other: StoredSession): StoredSession => ({
  ...trusted,
  record: mergeRecords(other.record, trusted.record, true),
  events: joinEvents(trusted.events, other.events),
  diskLaunch: trusted.diskLaunch ?? other.diskLaunch,
  lineOwners: { ...other.lineOwners, ...trusted.lineOwners },
  projectSettings: trusted.projectSettings ?? other.projectSettings,
});

function readTranscripts(
  { account, transcripts }: Holding,
  earlier: StoredSession | undefined,
  events: HookEvent[],
  { describeProject, launchOnDisk, exact }: Surroundings,
): StoredSession {
  let diskLaunch = earlier?.diskLaunch;
  const lineOwners = { ...earlier?.lineOwners };
  const context = {
    home: account.where.home,
    exact,
    rulesFor: (project: string) => describeProject(project, earlier?.projectSettings).rules,
    settleOwners: settleOwnersWith(lineOwners),
    launchOnDisk(project: string) {
      if (!isCoworkSandbox(project)) diskLaunch ??= launchOnDisk(account.where, project);
      return diskLaunch;
    },
  };
  // A transcript that moved may have left its subagents behind.
  const main = transcripts.at(-1)?.main;
  const fresh = transcripts
    .map((files) => recordSession(openSessionTranscripts({ ...files, main: files.main ?? main }), events, context))
    .reduce((smaller, larger) => mergeRecords(smaller, larger, true));
  const files = transcripts.flatMap(listSessionFiles);
  // A record of format 1 has no marks.
  const isIntact =
    !earlier ||
    (earlier.marks.length > 0 ? holdsAllRead(files, earlier.marks) : holdsAllRequests(fresh, earlier.record));
  return {
    stamp: '',
    ...earlier,
    record: earlier ? mergeRecords(earlier.record, fresh, isIntact) : fresh,
    // Marks that no longer match stay, so that the rows which were lost are never taken for absent.
    marks: isIntact ? files.map(markAsRead) : earlier.marks,
    events,
    diskLaunch,
    lineOwners,
  };
}

export function refreshSession(
  holding: Holding,
  earlier: StoredSession | undefined,
  surroundings: Surroundings,
): StoredSession | undefined {
  const events = joinEvents(
    earlier?.events ?? [],
    readEventLog(eventLogPath(holding.account.where, holding.id)).events,
  );
  const stored = holding.transcripts.length > 0 ? readTranscripts(holding, earlier, events, surroundings) : earlier;
  if (!stored) return undefined;
  const project = surroundings.describeProject(stored.record.project, earlier?.projectSettings);
  const known = earlier?.record.repository;
  // The folder of a deleted worktree may since have been used for something else.
  const repository = known ? { ...known, name: known.name ?? project.repository?.name } : project.repository;
  const record = { ...stored.record, repository, isCapture: project.isCapture || undefined };
  return { ...stored, record, events, projectSettings: project.settings };
}
