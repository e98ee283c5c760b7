import { InvalidArgumentError } from '@commander-js/extra-typings';
import type { LineRange } from '../markdown/blocks.js';

const AMOUNT = /^([1-9]\d{0,2}(?:[,_ '’]\d{3})+|\d+(?:\.\d+)?|\.\d+)\s*([km]?)$/;
const EXPONENTS: Readonly<Record<string, number>> = { k: 3, m: 6 };

/** 8000, 8,000, 8_000 or 8k. */
export function parseAmount(typed: string): number {
  const text = typed.normalize('NFKC').trim().toLowerCase();
  if (/^[1-9]\d{0,2}(?:\.\d{3})+$/.test(text))
    throw new InvalidArgumentError(
      `The dot could mark thousands or a fraction. For thousands, write ${text.replaceAll('.', '')}.`,
    );
  const [, digits = '', unit = ''] = AMOUNT.exec(text) ?? [];
  const amount = Number(`${digits.replace(/[^\d.]/g, '')}e${EXPONENTS[unit] ?? 0}`);
  if (!(amount <= Number.MAX_SAFE_INTEGER))
    throw new InvalidArgumentError('Give a number that is not negative, such as 8000 or 8k.');
  return amount;
}

export function parseAtLeastOne(typed: string): number {
  const value = parseAmount(typed);
  if (value < 1) throw new InvalidArgumentError('Give a number of at least 1.');
  return value;
}

/** 0.25 or 25%. */
export function parseShare(typed: string): number {
  const [, digits, percent] = /^(\d+(?:[.,]\d+)?|\.\d+)\s*(%)?$/.exec(typed.trim()) ?? [];
  const value = Number(digits?.replace(',', '.')) / (percent ? 100 : 1);
  if (!(value <= 1))
    throw new InvalidArgumentError('Give a share from 0 to 1, such as 0.25, or a percentage, such as 25%.');
  return value;
}

/** 20-80, counted from 1. */
export function parseLineRange(typed: string): LineRange {
  const [, first, last = first] = /^(\d+)(?:\s*(?:[-–:,]|\.\.)\s*(\d+))?$/.exec(typed.trim()) ?? [];
  if (!(Number(first) >= 1 && Number(last) >= Number(first)))
    throw new InvalidArgumentError('Give the first and last line, such as 20-80.');
  return { start: Number(first) - 1, end: Number(last) };
}
