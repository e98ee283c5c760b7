// Reads a typed date. chrono does the work, and loads only for a form that is not read here.
import { MemtollError } from '../system/errors.js';
import { HOUR_MS, MINUTE_MS, type Period, startOfDay } from '../system/time.js';

const DURATION =
  /^(?:last |past |an? )?(\d{1,5})? ?(mos?|months?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|y|yrs?|years?)(?: ago)?$/;

const makeDays = (at: number, daysLater: number = 0, count: number = 1): Period => ({
  since: startOfDay(at, daysLater),
  until: startOfDay(at, daysLater + count),
});
const makeInstant = (at: number): Period => ({ since: at, until: at });
const makeMonths = (year: number, month: number, count: number = 1): Period => ({
  since: new Date(year, month).getTime(),
  until: new Date(year, month + count).getTime(),
});

/** chrono lacks some of these, and takes the others for another day than the manual says. */
function readOwnForms(text: string, now: number): Period | undefined {
  const today = new Date(now);
  const [, amount = '1', unit = ''] = DURATION.exec(text) ?? [];
  const days = unit.startsWith('mo') ? 30 : { d: 1, w: 7, y: 365 }[unit.charAt(0)];
  if (days) return makeDays(now, -days * Number(amount));
  if (unit) return makeInstant(now - Number(amount) * (unit.startsWith('h') ? HOUR_MS : MINUTE_MS));
  const [, year, month] = /^(20\d\d)(?:[-/.](0?[1-9]|1[0-2]))?$/.exec(text) ?? [];
  if (year) return month ? makeMonths(Number(year), Number(month) - 1) : makeMonths(Number(year), 0, 12);
  return new Map([
    ['today', makeDays(now)],
    ['this week', makeDays(now, -((today.getDay() + 6) % 7), 7)],
    ['this month', makeMonths(today.getFullYear(), today.getMonth())],
    ['this year', makeMonths(today.getFullYear(), 0, 12)],
  ]).get(text);
}

/** Respells what chrono would misread, or gives nothing for a date that it could only guess at. */
function spellForChrono(text: string, flag: string): string | undefined {
  const [, first = 0, second = 0, year] = (/^(\d\d?)[-/](\d\d?)[-/](\d{4})\b/.exec(text) ?? []).map(Number);
  if (year && first !== second && Math.max(first, second) <= 12)
    throw new MemtollError(`${flag} ${text} could be either of two days. Write the year first, as in ${year}-12-25.`);
  if (/^(?:next |in |0\d{3}|\d\d?[-/.]\d\d?(?: |$))/.test(text)) return undefined;
  return text
    .replace(/^(\d{4})(\d\d)(\d\d)\b/, '$1-$2-$3')
    .replace(/^may$/, 'in may')
    .replace(/^(tue|thu)(?:s|rs?)\b/, '$1')
    .replace(/(?<=[a-z])\./, '')
    .replace(/(?<=\d) ?z$/, '+00:00')
    .replace(/(?<=:\d\d\.)\d+/, (digits) => digits.padEnd(3, '0').slice(0, 3));
}

async function askChrono(text: string, now: number): Promise<Period | undefined> {
  // chrono would pick a date out of any sentence, so all of the text must be one.
  const [result] = (await import('chrono-node/en')).GB.parse(text, new Date(now));
  if (result?.text !== text.replace(/^in /, '') || result.end) return undefined;
  const { start } = result;
  const date = start.date();
  const isDay = start.isCertain('day') || start.isCertain('weekday') || !start.isCertain('month');
  // Without a year, a date is the latest such one.
  if (!start.isCertain('month') && start.isCertain('weekday') && startOfDay(date.getTime()) > now)
    date.setDate(date.getDate() - 7);
  if (start.isCertain('month') && !start.isCertain('year')) {
    date.setFullYear(new Date(now).getFullYear());
    if (date.getTime() >= startOfDay(now, 2)) date.setFullYear(date.getFullYear() - 1);
  }
  if (start.isCertain('hour')) return isDay ? makeInstant(date.getTime()) : undefined;
  return isDay ? makeDays(date.getTime()) : makeMonths(date.getFullYear(), date.getMonth());
}

/** The stretch of local time that a typed date stands for: a year, a month, a week, a day or an instant. */
export async function parseDate(typed: string, flag: string, now: number = Date.now()): Promise<Period> {
  const text = typed
    .normalize('NFKC')
    .trim()
    .replace(/(?<=\d ?)M\b/, 'mo')
    .toLowerCase()
    .replace(/\s+/g, ' ');
  const spelled = spellForChrono(text, flag);
  const period = readOwnForms(text, now) ?? (spelled && (await askChrono(spelled, now)));
  if (!period)
    throw new MemtollError(`${flag} "${typed}" is not a date. Try 2026-12-25, "25 Dec", yesterday, monday or 7d.`);
  return period;
}
