import { countFeatures, FEATURE_COUNT } from './features.js';
import type { Size } from './size.js';
import { tokensIn } from './size.js';
import weights from './weights.json' with { type: 'json' };

const WEIGHT_SCALE = 1000;

const tokensOf = (weighed: number): number => Math.max(1, Math.round(weighed / WEIGHT_SCALE));

export function estimateSize(text: string): Size {
  if (text === '') return [0, 0];
  const counts = countFeatures(text);
  let older = 0;
  let newer = 0;
  for (let at = 0; at < FEATURE_COUNT; at++) {
    const count = counts[at] as number;
    if (count === 0) continue;
    older += count * (weights.older[at] as number);
    newer += count * (weights.newer[at] as number);
  }
  return [tokensOf(older), tokensOf(newer)];
}

export const tokensOfText = (text: string, model: string): number => tokensIn(estimateSize(text), model);
