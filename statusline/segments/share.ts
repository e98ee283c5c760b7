import { formatPercent } from '../../src/text/numbers.js';
import type { Segment } from '../status.js';

export const share: Segment = ({ costShare }) =>
  typeof costShare === 'number' ? { text: `${formatPercent(costShare)} of cost` } : undefined;
