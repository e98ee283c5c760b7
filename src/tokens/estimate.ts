import { hashText } from '../system/hash.js';
import { findOrCompute } from '../system/memoize.js';
import { chooseTokenizer, type Size, tokensIn } from './size.js';
import { weighText } from './weigh.js';

/** A tokenizer that has not counted the text has `null`. */
export type ExactSize = readonly [older: number | null, newer: number | null];
/** By the hash of the text. */
export type ExactSizes = ReadonlyMap<string, ExactSize>;

const MAX_KEPT_ESTIMATES = 20_000;

const estimates = new Map<string, Size>();
let exactSizes: ExactSizes = new Map();

/** From now on, these counts stand in for the estimates of their texts. */
export function preferExactSizes(sizes: ExactSizes): void {
  exactSizes = sizes;
}

/** With `addEstimates`, this lets a short-lived process keep its estimates between runs. */
export const listLatestEstimates = (count: number): [hash: string, size: Size][] => [...estimates].slice(-count);

export function addEstimates(entries: readonly [hash: string, size: Size][]): void {
  for (const [hash, size] of entries) estimates.set(hash, size);
}

/** A text's true count where one is known, else its estimate. */
export function estimateSize(text: string, hash: string = hashText(text)): Size {
  if (text === '') return [0, 0];
  const estimate = findOrCompute(estimates, MAX_KEPT_ESTIMATES, hash, () => weighText(text));
  const exact = exactSizes.get(hash);
  return exact ? [exact[0] ?? estimate[0], exact[1] ?? estimate[1]] : estimate;
}

export const tokensOfText = (text: string, model: string): number => tokensIn(estimateSize(text), model);

export const hasExactCount = (text: string, model: string): boolean =>
  exactSizes.size > 0 && typeof exactSizes.get(hashText(text))?.[chooseTokenizer(model)] === 'number';
