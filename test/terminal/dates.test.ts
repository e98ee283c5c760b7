import { expect, it } from 'vitest';
import { parseDate } from '../../src/terminal/dates.js';

const FRIDAY = Date.UTC(2026, 11, 25, 15);
const read = (typed) => parseDate(typed, '--since', FRIDAY);

it.each([
  ['yesterday', '2026-12-24T00:00'],
  ['7d', '2026-12-18T00:00'],
  ['2 weeks ago', '2026-12-11T00:00'],
  ['two weeks ago', '2026-12-11T00:00'],
  ['3h', '2026-12-25T12:00'],
  ['30m', '2026-12-25T14:30'],
  ['6M', '2026-06-28T00:00'],
  ['Monday', '2026-12-21T00:00'],
  ['sat', '2026-12-19T00:00'],
  ['last friday', '2026-12-18T00:00'],
  ['2026-12-01', '2026-12-01T00:00'],
  ['20261201', '2026-12-01T00:00'],
  ['1 Dec', '2026-12-01T00:00'],
  ['Tues, Dec. 1', '2026-12-01T00:00'],
  ['December 30th', '2025-12-30T00:00'],
  ['24/12/2026', '2026-12-24T00:00'],
  ['9am', '2026-12-25T09:00'],
  ['mon at 9:30 PM', '2026-12-21T21:30'],
  ['yesterday noon', '2026-12-24T12:00'],
  ['1 Dec 14:30+02:00', '2026-12-01T12:30'],
  ['14:30Z', '2026-12-25T14:30'],
  ['2026-12-01T09:30:15.5+02:00', '2026-12-01T07:30:15.500'],
])('reads %s', async (typed, start) => {
  expect((await read(typed)).since).toBe(Date.parse(`${start}Z`));
});

it.each([
  ['this week', '2026-12-21', '2026-12-28'],
  ['this month', '2026-12-01', '2027-01-01'],
  ['december', '2026-12-01', '2027-01-01'],
  ['may', '2026-05-01', '2026-06-01'],
  ['Nov 2025', '2025-11-01', '2025-12-01'],
  ['2026', '2026-01-01', '2027-01-01'],
])('reads %s as the whole of it', async (typed, since, until) => {
  expect(await read(typed)).toEqual({ since: Date.parse(since), until: Date.parse(until) });
});

it.each([
  ...['2026-02-30', '31 feb', '2026-13', '25:00', '13pm', '0001-01-01', '1/2/2026', '1/2', '1/2 9am'],
  ...['soon', '', '7', '1 dec to 5 dec', 'about 1 dec', 'december 9am', '9am-5pm', 'next month', 'constructor'],
])('refuses %j, and names the flag', async (typed) => {
  await expect(read(typed)).rejects.toThrow('--since');
});
