/** US dollars per million tokens. */
export interface Rates {
  input: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  cacheRead: number;
  output: number;
}

export interface ModelFacts {
  rates: Rates;
  /** 4.5 for Opus 4.5. The regional and US-only premiums start at a generation. */
  generation: number;
  /** What fast mode multiplies every rate by. */
  fastFactor?: number;
  longPrompt?: Rates;
}

export const PRICES_AS_OF = '2026-12-25';
export const SEARCH_FEE_USD = 0.01;
export const LONG_PROMPT_TOKENS = 100_000;

export const deriveRates = (input: number, cacheRead: number, output: number): Rates => ({
  input,
  cacheWrite5m: input * 1.25,
  cacheWrite1h: input * 2,
  cacheRead,
  output,
});

const ROWS: readonly (readonly [ids: string, ModelFacts])[] = [
  ['fable-5-2 mythos-5-2', { rates: deriveRates(8, 0.2, 40), generation: 5 }],
  ['fable-5-1 mythos-5-1', { rates: deriveRates(10, 0.25, 50), generation: 5 }],
  ['fable-5 mythos-5', { rates: deriveRates(10, 1, 50), generation: 5 }],
  ['opus-5-6', { rates: deriveRates(4, 0.2, 20), generation: 5 }],
  ['opus-5-5', { rates: deriveRates(4, 0.2, 20), generation: 5, fastFactor: 2 }],
  ['opus-5', { rates: deriveRates(5, 0.5, 25), generation: 5, fastFactor: 2 }],
  ['opus-4-8', { rates: deriveRates(5, 0.5, 25), generation: 4.8, fastFactor: 2 }],
  ['opus-4-7', { rates: deriveRates(5, 0.5, 25), generation: 4.7, fastFactor: 6 }],
  ['opus-4-6', { rates: deriveRates(5, 0.5, 25), generation: 4.6, fastFactor: 6 }],
  ['opus-4-5', { rates: deriveRates(5, 0.5, 25), generation: 4.5 }],
  ['opus-4-1 opus-4', { rates: deriveRates(15, 1.5, 75), generation: 4 }],
  ['sonnet-5-6 sonnet-5-5', { rates: deriveRates(2, 0.1, 10), generation: 5 }],
  ['sonnet-5', { rates: deriveRates(2, 0.2, 10), generation: 5 }],
  ['sonnet-4-6', { rates: deriveRates(3, 0.3, 15), generation: 4.6 }],
  ['sonnet-4-5', { rates: deriveRates(3, 0.3, 15), generation: 4.5 }],
  ['sonnet-4', { rates: deriveRates(3, 0.3, 15), generation: 4 }],
  ['3-7-sonnet 3-5-sonnet', { rates: deriveRates(3, 0.3, 15), generation: 3.5 }],
  ['haiku-5-5', { rates: deriveRates(0.1, 0.01, 0.5), generation: 5, longPrompt: deriveRates(0.5, 0.05, 2.5) }],
  ['haiku-4-5', { rates: deriveRates(1, 0.1, 5), generation: 4.5 }],
  ['3-5-haiku', { rates: deriveRates(0.8, 0.08, 4), generation: 3.5 }],
];

export const MODELS: ReadonlyMap<string, ModelFacts> = new Map(
  ROWS.flatMap(([ids, facts]) => ids.split(' ').map((id) => [id, facts] as const)),
);
