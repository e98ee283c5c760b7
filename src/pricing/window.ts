import { canonicalModel } from './model-id.js';
import { MODELS } from './table.js';

export const SMALL_WINDOW_TOKENS = 200_000;

export function windowTokens(model: string): number {
  const generation = MODELS.get(canonicalModel(model))?.generation ?? Number.POSITIVE_INFINITY;
  return generation >= 4.7 || model.endsWith('[1m]') ? 1_000_000 : SMALL_WINDOW_TOKENS;
}
