import type { Figures } from '../../figures/figures.js';
import type { SessionFigures, Summary } from '../../figures/summary.js';
import { type Table, tabulate } from '../../output/document.js';
import { FIGURE_COLUMNS, type FigureColumn } from '../../output/figures-view.js';
import { findShortIdLength, formatDate, type Labels } from '../../output/labels.js';
import { formatCount } from '../../system/format-numbers.js';
import { formatClock, formatIsoDay } from '../../system/time.js';

const { requests, cache, total, atStart, carried, memory, share, extensions, lost } = FIGURE_COLUMNS;

/** The ids are long enough to tell all of the summary's sessions apart. */
export function tabulateSessions(
  { sessions }: Summary,
  labels: Labels,
  shown: readonly SessionFigures[] = sessions,
): Table {
  const idLength = findShortIdLength(sessions.map((session) => session.id));
  const isToday = sessions.every(({ startedAt }) => formatIsoDay(Date.parse(startedAt)) === formatIsoDay(Date.now()));
  return tabulate<SessionFigures>(shown, [
    { title: 'Session', shrink: 'end', format: ({ id }) => id.slice(0, idLength) },
    { title: 'Day', format: ({ startedAt }) => (isToday ? '' : formatDate(startedAt)) },
    { title: 'Began', dropOrder: 3, format: ({ startedAt }) => formatClock(startedAt) },
    { title: 'Project', shrink: 'start', format: ({ project }) => labels.project(project) },
    { title: 'Title', shrink: 'end', format: ({ title }) => title ?? '' },
    requests,
    total,
    lost,
    atStart,
    carried,
    { ...share, title: 'Memory' },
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
    lost,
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
