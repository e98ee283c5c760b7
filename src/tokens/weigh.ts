// The heavy part of the estimator. Hooks and the status line load it only when something new must be sized.
import { memoize } from '../system/memoize.js';
import { visitFeatures } from './features.js';
import type { Size } from './size.js';
import { unpackWeights } from './weights.js';
import weights from './weights.json' with { type: 'json' };

const weighOlder = unpackWeights(weights.older);
const weighNewer = unpackWeights(weights.newer);
const totals = { olderTokens: 0, newerTokens: 0 };

// One function serves every text, because the engine compiles the estimator again for each new one.
function addFeature(feature: number, amount: number): void {
  totals.olderTokens += amount * weighOlder(feature);
  totals.newerTokens += amount * weighNewer(feature);
}

/** A text that takes every branch. The engine would otherwise compile the estimator anew on first meeting each. */
const EVERY_KIND_OF_RUN = 'Warm upText ALL 1234 ---- internationalisation\t\n é Я € 漢字 😀 ';
const warmUp = memoize(() => visitFeatures(EVERY_KIND_OF_RUN.repeat(2), addFeature));

/** Estimates a text that is not empty. Use `estimateSize`, which keeps its answers and knows true counts. */
export function weighText(text: string): Size {
  warmUp();
  totals.olderTokens = 0;
  totals.newerTokens = 0;
  visitFeatures(text, addFeature);
  return [Math.max(1, Math.round(totals.olderTokens)), Math.max(1, Math.round(totals.newerTokens))];
}
