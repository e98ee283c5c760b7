import { countFeatures } from './features.js';
import type { Size } from './size.js';
import { tokensIn } from './size.js';
import weights from './weights.json' with { type: 'json' };

const WEIGHT_SCALE = 1000;

function weigh(counts: Uint32Array, family: readonly number[]): number {
  let sum = 0;
  for (let at = 0; at < counts.length; at++) sum += (counts[at] as number) * (family[at] as number);
  return Math.max(1, Math.round(sum / WEIGHT_SCALE));
}

export function estimateSize(text: string): Size {
  if (text === '') return [0, 0];
  const counts = countFeatures(text);
  return [weigh(counts, weights.older), weigh(counts, weights.newer)];
}

export const tokensOfText = (text: string, model: string): number => tokensIn(estimateSize(text), model);
