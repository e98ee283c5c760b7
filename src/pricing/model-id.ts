const ALIASES: Readonly<Record<string, string>> = {
  opus: 'opus-5-6',
  sonnet: 'sonnet-5-6',
  haiku: 'haiku-5-5',
  fable: 'fable-5-2',
  'opus-4-0': 'opus-4',
  'sonnet-4-0': 'sonnet-4',
  '4-opus': 'opus-4',
  '4-sonnet': 'sonnet-4',
};

export const DEFAULT_MODEL = 'claude-opus-5-6';

const seen = new Map<string, string>();

/** Reduces an API, Bedrock or Vertex id to the form in the price table: `opus-4-8`. */
export function canonicalModel(model: string): string {
  let canonical = seen.get(model);
  if (canonical === undefined) {
    const bare = model
      .toLowerCase()
      .replace(/^.*claude-/, '')
      .replace(/\[1m\]$/, '')
      .replace(/(?:[-@]\d{8})?(?:-v\d+)?(?::\d+)?$/, '')
      .replace(/[-@]latest$/, '');
    canonical = Object.hasOwn(ALIASES, bare) ? (ALIASES[bare] as string) : bare;
    seen.set(model, canonical);
  }
  return canonical;
}

/** Bedrock profiles name their geography; `global.` is the one without a premium. */
export const isRegionalProfile = (model: string): boolean => /(?:^|\/)(?!global\.)[a-z-]+\.anthropic\./.test(model);
