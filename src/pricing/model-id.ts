import { memoize } from '../system/memoize.js';
import { MODELS } from './table.js';

const ALIASES: Readonly<Record<string, string>> = {
  opus: 'opus-5-6',
  sonnet: 'sonnet-5-6',
  haiku: 'haiku-5-5',
  fable: 'fable-5-2',
};

export const DEFAULT_MODEL = 'claude-opus-5-6';

/** Reduces an API, Bedrock, Vertex or gateway id to the form in the price table: `opus-4-8`, or `3-5-haiku`. */
export const canonicalModel = memoize((model: string): string => {
  // Most ids need none of the patterns below, which are slow to compile.
  const usual = model.replace('claude-', '').replace('[1m]', '');
  if (MODELS.has(usual)) return usual;
  const bare = model
    .toLowerCase()
    .replace(/^.*claude-|^anthropic\//, '')
    .replace(/\[1m\]$/, '')
    .replace(/[-@:](?:latest|beta|thinking)$/, '')
    .replace(/(?:[-@]\d{8})?(?:-v\d+)?(?::\d+)?$/, '')
    .replace(/(?<=\d)\.(?=\d)/, '-');
  if (Object.hasOwn(ALIASES, bare)) return ALIASES[bare] as string;
  // Gateways put the version before or after the family's name.
  const [, before, family, after] = /^(?:(\d(?:-\d)?)-)?([a-z]+)(?:-(\d(?:-\d)?))?$/.exec(bare) ?? [];
  const version = (before ?? after)?.replace(/-0$/, '');
  if (!version || (before && after)) return bare;
  return Number.parseInt(version, 10) < 4 && family !== 'instant' ? `${version}-${family}` : `${family}-${version}`;
});

/** Bedrock profiles name their geography; `global.` is the one without a premium. */
export const isRegionalProfile = (model: string): boolean =>
  model.includes('.anthropic.') && /(?:^|\/)(?!global\.)[a-z-]+\.anthropic\./.test(model);
