import { canonicalModel } from './model-id.js';
import { MODELS } from './table.js';

export function windowTokens(model: string): number {
  const generation = MODELS.get(canonicalModel(model))?.generation ?? Number.POSITIVE_INFINITY;
  return generation >= 4.7 || model.endsWith('[1m]') ? 1_000_000 : 200_000;
}
