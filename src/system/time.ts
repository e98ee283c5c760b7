export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** From `since` up to, but not including, `until`. */
export interface Period {
  since: number;
  until: number;
}

export const ALL_TIME: Period = { since: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** Local midnight, some days after the day that holds `at`. */
export function startOfDay(at: number, daysLater: number = 0): number {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

// Requests come in order, so the last answer is nearly always the next one too.
let lastDay = { since: 0, until: 0, name: '' };

/** The local date, as 2026-12-25. */
export function formatIsoDay(at: number): string {
  if (!(at >= lastDay.since && at < lastDay.until)) {
    const date = new Date(at);
    const name = `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
    lastDay = { since: startOfDay(at), until: startOfDay(at, 1), name };
  }
  return lastDay.name;
}

export const formatClock = (at: number | string): string =>
  `${twoDigits(new Date(at).getHours())}:${twoDigits(new Date(at).getMinutes())}`;
