// Says whether the last split or trim worked, from the sessions before and after it.

import { concerns, readJournal } from '../../cut/journal.js';
import { type Figures, sumFigures } from '../../figures/figures.js';
import { sumCosts } from '../../figures/source-tally.js';
import { KIND_TRAITS } from '../../memory/source-kinds.js';
import { formatDay } from '../../output/labels.js';
import type { Caller } from '../../project/caller.js';
import { openTotals } from '../../project/workspace.js';
import { about, formatEstimate, formatUsd } from '../../system/format-numbers.js';
import { baseName, parentFolder } from '../../system/paths.js';
import { groupBy, median, sum } from '../../system/statistics.js';
import { DAY_MS, startOfDay } from '../../system/time.js';

/** The line shows for this long, and sessions from this long before the cut are compared. */
const NEAR_MS = 14 * DAY_MS;
const MIN_SESSIONS_AFTER = 3;

export interface CutOutcome {
  at: string;
  project: string;
  sessionsAfter: number;
  /** How much the median prompt at launch shrank. */
  savedTokens: number;
  /** In the sessions since, net of the moved text that they read. */
  savedUsd: number | null;
  /** The moved file that most sessions read all the same, if more than half did. */
  readBack: { path: string; sessions: number } | null;
}

const listLaunchSources = ({ memory }: Figures): Figures['memory']['sources'] =>
  memory.sources.filter(({ kind }) => KIND_TRAITS[kind].isLaunchFile);

/** What one token at launch cost in a session, by its dearest launch file or listing. */
function priceLaunchToken(figures: Figures): number | null {
  const listings = figures.extensions.sources.filter(({ kind }) => kind === 'listing');
  const [dearest] = [...listLaunchSources(figures), ...listings];
  return dearest && dearest.costUsd !== null && dearest.tokens > 0 ? dearest.costUsd / dearest.tokens : null;
}

export function judgeLastCut(caller: Caller, projects: readonly string[]): CutOutcome | null {
  const entry = readJournal(caller.where).entries.findLast(
    (each) => Date.now() - each.at < NEAR_MS && projects.some((folder) => concerns(each, folder)),
  );
  if (!entry) return null;
  const period = { since: startOfDay(entry.at - NEAR_MS), until: Number.POSITIVE_INFINITY };
  const sessions = openTotals(caller, { period })
    .totals.filter(({ project }) => concerns(entry, project))
    .map(({ startedAt, project, tallies }) => ({ isAfter: startedAt >= entry.at, project, ...sumFigures(tallies) }))
    .filter(({ memory }) => memory.launchTokens !== null);
  const changed = [...entry.sources, ...entry.created].map(({ path }) => path);
  // Claude Code's own prompt changes with every version, so it counts only where tools were hidden.
  const hidesOnly = changed.every((path) => path.endsWith('.json'));
  const measure = ({ memory, extensions, base }: Figures): number =>
    sum([memory, extensions, ...(hidesOnly ? [base] : [])].map(({ launchTokens }) => launchTokens ?? 0));
  // Each session is set against the earlier ones that started in the same folder.
  const earlier = groupBy(
    sessions.filter(({ isAfter }) => !isAfter),
    ({ project }) => project,
  );
  const later = sessions.flatMap((session) => {
    const before = session.isAfter
      ? median((earlier.get(session.project) ?? []).slice(-MIN_SESSIONS_AFTER).map(measure))
      : null;
    return before === null ? [] : { ...session, savedTokens: before - measure(session) };
  });
  if (later.length < MIN_SESSIONS_AFTER) return null;
  const wasLoaded = [...earlier.values()]
    .flat()
    .flatMap(listLaunchSources)
    .map(({ name }) => name);
  const skills = changed.flatMap((path) =>
    baseName(path) === 'SKILL.md' ? `skill:${baseName(parentFolder(path))}` : [],
  );
  const moved = new Set([...changed, ...wasLoaded, ...skills]);
  const reads = later.map(({ memory, extensions }) =>
    [...memory.sources, ...extensions.sources].filter(
      ({ name, kind }) => moved.has(name) && ['pointed', 'topic', 'scoped', 'body'].includes(kind),
    ),
  );
  const [path = '', mostRead = []] =
    [...groupBy(reads.flat(), ({ name }) => name)].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const gains = later.map((session) => {
    const usd = priceLaunchToken(session);
    return usd === null ? null : usd * session.savedTokens;
  });
  return {
    at: new Date(entry.at).toISOString(),
    project: entry.project,
    sessionsAfter: later.length,
    savedTokens: Math.round(median(later.map(({ savedTokens }) => savedTokens)) ?? 0),
    savedUsd: gains.every((usd) => usd !== null) ? sum(gains) - (sumCosts(reads.flat()) ?? 0) : null,
    readBack: mostRead.length > later.length / 2 ? { path, sessions: mostRead.length } : null,
  };
}

export function describeCutOutcome({ at, sessionsAfter, savedTokens, savedUsd, readBack }: CutOutcome): string {
  const cut = `Your cut of ${formatDay(at)}`;
  if (readBack)
    return `${cut}: ${baseName(readBack.path)} was read back in ${readBack.sessions} of ${sessionsAfter} sessions, so it may belong in the loaded file.`;
  if (savedTokens <= 0) return `${cut} has not made the prompt smaller: "memtoll compare" shows what else changed.`;
  if (savedUsd !== null && savedUsd <= 0)
    return `${cut} has saved nothing yet: reading the moved text back cost as much.`;
  const dollars = savedUsd === null ? '' : `, ${about(formatUsd(savedUsd))} in ${sessionsAfter} sessions`;
  return `${cut} worked: ${formatEstimate(savedTokens)} tokens less at launch${dollars}.`;
}
