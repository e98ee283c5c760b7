import { BUILT_IN } from '../claude/origins.js';
import { addKnown, groupBy, sum } from '../system/statistics.js';
import { compareByCost, type SourceFigures } from './figures.js';
import { sumCosts } from './source-tally.js';

/** An extension's listing and body together, or a whole plugin's, or all of the client's built-in extensions. */
export interface ExtensionFigures {
  /** `null` for the built-in ones, and `<name>:*` for a plugin. */
  name: string | null;
  members: string[];
  origin?: string;
  /** `null` when it has no such part. */
  listingTokens: number | null;
  bodyTokens: number | null;
  uses: number;
  carriedTokens: number;
  costUsd: number | null;
}

/** Skills and agents of one plugin share the start of their names, as do the commands in one folder. */
function findFamily({ name, origin }: SourceFigures): string | undefined {
  return origin?.startsWith('plugin:') ? origin.slice('plugin:'.length) : /^(?:skill|agent):([^:]+):/.exec(name)?.[1];
}

/** The costliest first. With `byFamily`, all that one plugin brings is one entry. */
export function groupExtensions(sources: readonly SourceFigures[], byFamily: boolean = false): ExtensionFigures[] {
  const builtIn = new Set(sources.filter(({ origin }) => origin === BUILT_IN).map(({ name }) => name));
  const nameGroup = (source: SourceFigures): string | null => {
    const family = byFamily && findFamily(source);
    return builtIn.has(source.name) ? null : family ? `${family}:*` : source.name;
  };
  return [...groupBy(sources, nameGroup)]
    .map(([name, parts]): ExtensionFigures => {
      const uses = new Map(parts.map((part) => [part.name, part.uses ?? 0]));
      const sumSizes = (kind: SourceFigures['kind']): number | null =>
        parts.map((part) => (part.kind === kind ? part.tokens : null)).reduce(addKnown, null);
      return {
        name,
        members: [...uses.keys()],
        origin: parts.find((part) => part.origin)?.origin,
        listingTokens: sumSizes('listing'),
        bodyTokens: sumSizes('body'),
        uses: sum([...uses.values()]),
        carriedTokens: sum(parts.map((part) => part.carriedTokens)),
        costUsd: sumCosts(parts),
      };
    })
    .sort(compareByCost);
}
