import { hashText, keyText } from '../system/hash.js';
import { findOrCompute } from '../system/memoize.js';
import { chooseTokenizer, type Size, tokensIn } from './size.js';
import { weighText } from './weigh.js';

const MAX_KEPT_ESTIMATES = 20_000;
const estimates = new Map<string, Size>();

/** With `addEstimates`, this lets a short-lived process keep its estimates between runs. */
export const listLatestEstimates = (count: number): [hash: string, size: Size][] => [...estimates].slice(-count);

export function addEstimates(entries: readonly [hash: string, size: Size][]): void {
  for (const [hash, size] of entries) estimates.set(hash, size);
}

export const estimateSize = (text: string): Size =>
  text === '' ? [0, 0] : findOrCompute(estimates, MAX_KEPT_ESTIMATES, keyText(text), () => weighText(text));

export const tokensOfText = (text: string, model: string): number => tokensIn(estimateSize(text), model);

/** A tokenizer that has not counted the text has `null`. */
export type ExactSize = readonly [older: number | null, newer: number | null];
/** The true counts that `scan --exact` was given, by the hash of their text. */
export type ExactCounts = ReadonlyMap<string, ExactSize>;

/** A text's true count where one is known, else its estimate. */
export function measureText(text: string, exact?: ExactCounts): Size {
  const [older, newer] = estimateSize(text);
  const counted = exact?.size ? exact.get(hashText(text)) : undefined;
  return [counted?.[0] ?? older, counted?.[1] ?? newer];
}

export const hasExactCount = (text: string, exact: ExactCounts, model: string): boolean =>
  typeof exact.get(hashText(text))?.[chooseTokenizer(model)] === 'number';
