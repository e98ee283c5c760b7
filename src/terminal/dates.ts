// Reads a typed date. Dates in words and times of day go to chrono, which loads only then. The forms that it
// lacks (7d) or would guess at (1/2/2026, or a weekday, which it may put in the future) are read here.
import type { ParsedComponents } from 'chrono-node';
import { MemtollError } from '../system/errors.js';
import { DAY_MS, formatIsoDay, HOUR_MS, MINUTE_MS, type Period, startOfDay } from '../system/time.js';

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const DURATION =
  /^(?:last |past |an? )?(\d{1,5})? ?(mos?|months?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|y|yrs?|years?)(?: ago)?$/;
const DAY_AND_TIME = /^(?:(.+?)(?:t|,? (?:at )?))??((?:\d\d?(?::\d\d| ?[ap]m)|noon).*)$/;

const makeDay = (at: number, daysLater: number = 0): Period => ({
  since: startOfDay(at, daysLater),
  until: startOfDay(at, daysLater + 1),
});
const makeInstant = (at: number): Period => ({ since: at, until: at });
const makeMonths = (year: number, month: number, count: number = 1): Period => ({
  since: new Date(year, month - 1).getTime(),
  until: new Date(year, month - 1 + count).getTime(),
});

/** A whole month when `day` is absent. */
function makeDate(year: number, month: number, day?: number): Period | undefined {
  const date = new Date(year, month - 1, day ?? 1);
  if (date.getFullYear() !== year || date.getMonth() !== month - 1) return undefined;
  return day === undefined ? makeMonths(year, month) : makeDay(date.getTime());
}

/** "sept" becomes "september", and "tues" "tuesday". */
const expandName = (word: string): string => [...WEEKDAYS, ...MONTHS].find((name) => name.startsWith(word)) ?? word;

function readNamedPeriod(text: string, now: number): Period | undefined {
  const today = new Date(now);
  const countDaysSince = (weekday: number): number => (today.getDay() - weekday + 7) % 7;
  const weekday = WEEKDAYS.indexOf(text.replace(/^(?:last|this) /, ''));
  if (weekday >= 0) return makeDay(now, -(countDaysSince(weekday) || (text.startsWith('last') ? 7 : 0)));
  return new Map([
    ['now', makeInstant(now)],
    ['today', makeDay(now)],
    ['yesterday', makeDay(now, -1)],
    ['this week', { since: startOfDay(now, -countDaysSince(1)), until: startOfDay(now, 7 - countDaysSince(1)) }],
    ['this month', makeMonths(today.getFullYear(), today.getMonth() + 1)],
    ['this year', makeMonths(today.getFullYear(), 1, 12)],
  ]).get(text);
}

function readDuration(text: string, now: number): Period | undefined {
  const [, amount = '1', unit] = DURATION.exec(text) ?? [];
  if (!unit) return undefined;
  const days = unit.startsWith('mo') ? 30 : { d: 1, w: 7, y: 365 }[unit.charAt(0)];
  return days
    ? makeDay(now, -days * Number(amount))
    : makeInstant(now - Number(amount) * (unit.startsWith('h') ? HOUR_MS : MINUTE_MS));
}

function readDigits(text: string, flag: string): Period | undefined {
  if (/^20\d\d$/.test(text)) return makeMonths(Number(text), 1, 12);
  const [, year, month, day] =
    /^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? [];
  if (year) return makeDate(Number(year), Number(month), day ? Number(day) : undefined);
  const [, first, second, lastYear] = (/^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text) ?? []).map(Number);
  if (!first || !second || !lastYear) return undefined;
  const [dayFirst, monthFirst] = [makeDate(lastYear, second, first), makeDate(lastYear, first, second)];
  if (dayFirst && monthFirst && first !== second && !text.includes('.'))
    throw new MemtollError(
      `${flag} ${text} could be either of two days. Write the year first, as in ${lastYear}-12-25.`,
    );
  return dayFirst ?? monthFirst;
}

/** Nothing unless all of the text is one date: chrono would pick a date out of any sentence. */
async function askChrono(text: string, now: number): Promise<ParsedComponents | undefined> {
  const [result] = (await import('chrono-node/en')).parse(text, new Date(now));
  return result?.text === text && !result.end ? result.start : undefined;
}

async function readWords(text: string, now: number): Promise<Period | undefined> {
  const isAmbiguousOrFuture = /\d[-/.]\d\d?\b|^(?:next|in) /.test(text);
  const date = isAmbiguousOrFuture ? undefined : await askChrono(text.replace(/^the /, ''), now);
  if (!date?.isCertain('month')) return undefined;
  const makeIn = (year: number): Period | undefined =>
    makeDate(year, Number(date.get('month')), date.isCertain('day') ? Number(date.get('day')) : undefined);
  if (date.isCertain('year')) return makeIn(Number(date.get('year')));
  const thisYear = new Date(now).getFullYear();
  return makeIn((makeIn(thisYear)?.since ?? 0) > now + DAY_MS ? thisYear - 1 : thisYear);
}

const readDay = async (text: string, flag: string, now: number): Promise<Period | undefined> =>
  readNamedPeriod(text, now) ?? readDuration(text, now) ?? readDigits(text, flag) ?? (await readWords(text, now));

async function readDayAndTime(text: string, flag: string, now: number): Promise<Period | undefined> {
  const [, dayText = 'today', time] = DAY_AND_TIME.exec(text) ?? [];
  const day = await readDay(time ? dayText : text, flag, now);
  if (!time || !day) return day;
  if (day.until !== startOfDay(day.since, 1)) return undefined;
  // chrono knows "Z" only in a full ISO date, and takes a fraction of a second for a count of milliseconds.
  const clock = time.replace(/ ?z$/, ' utc').replace(/(?<=:\d\d\.)\d+/, (digits) => digits.padEnd(3, '0').slice(0, 3));
  const date = await askChrono(`${formatIsoDay(day.since)} ${clock}`, now);
  return date?.isCertain('hour') ? makeInstant(date.date().getTime()) : undefined;
}

/** The stretch of local time that a typed date stands for: a year, a month, a week, a day or an instant. */
export async function parseDate(typed: string, flag: string, now: number = Date.now()): Promise<Period> {
  const text = typed
    .normalize('NFKC')
    .trim()
    .replace(/(?<=\d ?)M\b/, 'mo')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/(?<![a-z])([a-z]{3,})\.?/g, (_, word) => expandName(word));
  const period = await readDayAndTime(text, flag, now);
  if (!period)
    throw new MemtollError(`${flag} "${typed}" is not a date. Try 2026-12-25, "25 Dec", yesterday, monday or 7d.`);
  return period;
}
