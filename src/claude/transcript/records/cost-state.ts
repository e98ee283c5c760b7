import { asAmount, asFields, type Fields } from '../../../system/json.js';
import type { ClientTotal, Entry } from '../row.js';

function readModel([model, value]: [string, unknown]): ClientTotal['models'][number] {
  const count = (key: string): number => asAmount(asFields(value)[key]) ?? 0;
  const cacheWrite1h = count('cacheCreationEphemeral1hInputTokens');
  const usage = {
    uncached: count('inputTokens'),
    cacheRead: count('cacheReadInputTokens'),
    cacheWrite5m: Math.max(0, count('cacheCreationInputTokens') - cacheWrite1h),
    cacheWrite1h,
    output: count('outputTokens'),
    searches: count('webSearchRequests') || undefined,
  };
  return { model, usage, hasWriteSplit: 'cacheCreationEphemeral1hInputTokens' in asFields(value) };
}

export const readCostState = ({ startTime, totalDuration, modelUsage }: Fields): Entry => ({
  type: 'clientTotal',
  total: {
    startedAt: asAmount(startTime) ?? 0,
    durationMs: asAmount(totalDuration) ?? 0,
    models: Object.entries(asFields(modelUsage)).map(readModel),
  },
});
