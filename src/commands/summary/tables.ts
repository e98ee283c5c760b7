import type { Figures } from '../../figures/figures.js';
import type { SessionFigures, Summary } from '../../figures/summary.js';
import { type Table, tabulate } from '../../output/document.js';
import { FIGURE_COLUMNS, type FigureColumn } from '../../output/figures-view.js';
import { findShortIdLength, formatClock, formatDate, type Labels } from '../../output/labels.js';
import { formatCount } from '../../system/format-numbers.js';
import { formatIsoDay } from '../../system/time.js';

const { requests, cache, total, atStart, carried, memory, share, extensions } = FIGURE_COLUMNS;

/** The latest `limit` sessions. Their ids are long enough to tell all of the summary's apart. */
export function tabulateSessions({ sessions }: Summary, labels: Labels, limit: number = sessions.length): Table {
  const idLength = findShortIdLength(sessions.map((session) => session.id));
  const isToday = sessions.every(({ startedAt }) => formatIsoDay(Date.parse(startedAt)) === formatIsoDay(Date.now()));
  const formatStart = ({ startedAt }: SessionFigures): string =>
    isToday ? formatClock(startedAt) : `${formatDate(startedAt)} ${formatClock(startedAt)}`;
  return tabulate<SessionFigures>(sessions.slice(-limit), [
    { title: 'Session', shrink: 'end', format: ({ id }) => id.slice(0, idLength) },
    { title: 'Began', format: formatStart },
    { title: 'Project', shrink: 'start', format: ({ project }) => labels.project(project) },
    { title: 'Title', shrink: 'end', format: ({ title }) => title ?? '' },
    { ...requests, dropOrder: undefined },
    atStart,
    carried,
    share,
    cache,
  ]);
}

function tabulateGroups<Group extends Figures & { sessions: number }>(
  groups: readonly Group[],
  first: FigureColumn<Group>,
): Table {
  const hasExtensions = groups.some((group) => group.extensions.carriedTokens);
  return tabulate<Group>(groups, [
    first,
    { title: 'Sessions', isNumeric: true, format: ({ sessions }) => formatCount(sessions) },
    requests,
    cache,
    total,
    memory,
    share,
    atStart,
    carried,
    ...(hasExtensions ? [extensions] : []),
  ]);
}

export const tabulateDays = ({ days }: Summary): Table =>
  tabulateGroups(days, { title: 'Day', format: ({ day }) => day });

export const tabulateProjects = ({ projects }: Summary, labels: Labels): Table =>
  tabulateGroups(projects, { title: 'Project', shrink: 'start', format: ({ project }) => labels.project(project) });
