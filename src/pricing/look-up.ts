import { memoize } from '../system/memoize.js';
import { canonicalModel, isRegionalProfile } from './model-id.js';
import { deriveRates, LONG_PROMPT_TOKENS, MODELS, type Rates, SEARCH_FEE_USD } from './table.js';
import { hourShare, type Usage } from './usage.js';

/** A model id and what else sets its price, separated by tabs: `claude-opus-5<TAB>fast`. */
export type Tariff = string;

export interface PriceSettings {
  prices: Record<string, Partial<Rates> & Pick<Rates, 'input' | 'output'>>;
  priceMultiplier: number;
}

/** What a tariff charges: its rates for tokens, and the dollars for one web search. */
export type Prices = Rates & { searchUsd: number };

/** Gives `null` for a model without a price. */
export type PriceList = (tariff: Tariff) => Prices | null;

export const MILLION = 1_000_000;
const PREMIUM = 1.1;

export function makeTariff(
  model: string,
  request: { isFast: boolean; isUsOnly: boolean; promptTokens: number },
): Tariff {
  const isLong = request.promptTokens > LONG_PROMPT_TOKENS && MODELS.get(canonicalModel(model))?.longPrompt;
  return model + (request.isFast ? '\tfast' : '') + (request.isUsOnly ? '\tus' : '') + (isLong ? '\tlong' : '');
}

/** Bedrock answers with the bare model id. Only the model as it was asked for names the region. */
export const addRegion = (tariff: Tariff, askedModel: string = ''): Tariff =>
  isRegionalProfile(askedModel) ? `${tariff}\tregional` : tariff;

export function parseTariffModel(tariff: Tariff): string {
  const end = tariff.indexOf('\t');
  return end < 0 ? tariff : tariff.slice(0, end);
}

function lookUp(tariff: Tariff, settings: PriceSettings): Prices | null {
  const [model = '', ...modes] = tariff.split('\t');
  const facts = MODELS.get(canonicalModel(model));
  const overrides = Object.entries(settings.prices);
  const own = (overrides.find(([id]) => id === model) ??
    overrides.find(([id]) => canonicalModel(id) === canonicalModel(model)))?.[1];
  const listed = (modes.includes('long') && facts?.longPrompt) || facts?.rates;
  const base = own ? { ...deriveRates(own.input, own.input / 10, own.output), ...own } : listed;
  if (!base) return null;

  let factor = settings.priceMultiplier;
  if (modes.includes('fast')) factor *= facts?.fastFactor ?? 1;
  // A user's own price is what they pay where they are.
  if (facts && !own) {
    if (modes.includes('us') && facts.generation >= 4.6) factor *= PREMIUM;
    if ((isRegionalProfile(model) || modes.includes('regional')) && facts.generation >= 4.5) factor *= PREMIUM;
  }
  return {
    input: base.input * factor,
    cacheWrite5m: base.cacheWrite5m * factor,
    cacheWrite1h: base.cacheWrite1h * factor,
    cacheRead: base.cacheRead * factor,
    output: base.output * factor,
    searchUsd: SEARCH_FEE_USD * settings.priceMultiplier,
  };
}

export function createPriceList(settings: PriceSettings = { prices: {}, priceMultiplier: 1 }): PriceList {
  return memoize((tariff: Tariff) => lookUp(tariff, settings));
}

export const costUsd = (usage: Usage, rates: Rates & Partial<Prices>): number =>
  (usage.uncached * rates.input +
    usage.cacheRead * rates.cacheRead +
    usage.cacheWrite5m * rates.cacheWrite5m +
    usage.cacheWrite1h * rates.cacheWrite1h +
    usage.output * rates.output) /
    MILLION +
  (usage.searches ?? 0) * (rates.searchUsd ?? 0);

/** Dollars per million tokens that a request with this usage wrote to the cache. */
export const findWriteRate = (usage: Usage, rates: Rates): number =>
  rates.cacheWrite5m + (rates.cacheWrite1h - rates.cacheWrite5m) * hourShare(usage);
