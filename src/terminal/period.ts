import { Option } from '@commander-js/extra-typings';
import { formatDay } from '../output/labels.js';
import { MemtollError } from '../system/errors.js';
import { ALL_TIME, formatClock, type Period, startOfDay } from '../system/time.js';

export interface PeriodOptions {
  since?: string;
  until?: string;
  all?: boolean;
}

export const sinceOption = (): Option<'--since <date>'> =>
  new Option('--since <date>', 'from this day: 2026-12-01, "1 Dec", monday, "this week", 7d');

export const untilOption = (): Option<'--until <date>'> => new Option('--until <date>', 'up to and including this day');

export const allOption = (): Option<'--all'> => new Option('--all', 'all of history').conflicts(['since', 'until']);

/** The period that the flags name. Without any, it is the last `defaultDays` days, today included. */
export async function readPeriod({ since, until, all }: PeriodOptions, defaultDays: number = 1): Promise<Period> {
  const now = Date.now();
  if (all) return ALL_TIME;
  if (since === undefined && until === undefined)
    return { since: startOfDay(now, 1 - defaultDays), until: startOfDay(now, 1) };
  const { parseDate } = await import('./dates.js');
  const period = {
    since: since === undefined ? ALL_TIME.since : (await parseDate(since, '--since', now)).since,
    until: until === undefined ? ALL_TIME.until : (await parseDate(until, '--until', now)).until,
  };
  if (period.since >= period.until)
    throw new MemtollError(`--since ${since} is not before --until ${until}. Swap them.`);
  return period;
}

export function describePeriod({ since, until }: Period): string {
  const from = (at: number): string => (at === startOfDay(at) ? formatDay(at) : `${formatDay(at)} ${formatClock(at)}`);
  const to = (at: number): string => (at === startOfDay(at) ? formatDay(at - 1) : from(at));
  if (!Number.isFinite(since)) return Number.isFinite(until) ? `Up to ${to(until)}` : 'All time';
  if (!Number.isFinite(until)) return `Since ${from(since)}`;
  return from(since) === to(until) ? from(since) : `${from(since)} to ${to(until)}`;
}
