import { formatPercent } from '../../src/text/numbers.js';
import type { Segment } from '../status.js';

export const cache: Segment = ({ cacheHitRate }) =>
  typeof cacheHitRate === 'number' ? { text: `cache ${formatPercent(cacheHitRate)}` } : undefined;
