import { costUsd, type PriceList, type Tariff } from '../pricing/look-up.js';
import { addUsage, noUsage, type Usage } from '../pricing/usage.js';
import type { BilledRequest } from './model.js';

/** Running totals by tariff, with memory's part of each. */
export type Spend = { tariff: Tariff; usage: Usage; memory: Usage }[];

function addToSpend(spend: Spend, { tariff, usage, memory }: { tariff: Tariff; usage: Usage; memory?: Usage }): void {
  let entry = spend.find((each) => each.tariff === tariff);
  if (!entry) {
    entry = { tariff, usage: noUsage(), memory: noUsage() };
    spend.push(entry);
  }
  addUsage(entry.usage, usage);
  if (memory) addUsage(entry.memory, memory);
}

export function addSpend(spend: Spend, request: BilledRequest): void {
  if (request.isInherited) return;
  for (const call of [request, ...(request.advice ?? [])]) addToSpend(spend, call);
}

/** Memory's share of what could be priced. Sizes are estimates, so on a tiny prompt it could pass the whole. */
export const divideCost = (memoryUsd: number, totalUsd: number): number | null =>
  totalUsd > 0 ? Math.min(1, memoryUsd / totalUsd) : null;

export function computeCostShare(spend: Spend, prices: PriceList): number | null {
  const cost = (part: 'usage' | 'memory'): number =>
    spend.reduce((sum, entry) => {
      const rates = prices(entry.tariff);
      return rates ? sum + costUsd(entry[part], rates) : sum;
    }, 0);
  return divideCost(cost('memory'), cost('usage'));
}
