import { addKnown, groupBy, sum } from '../system/statistics.js';
import { compareByCost, type SourceFigures } from './figures.js';

/** An extension's listing and body together, or all of the client's built-in extensions. */
export interface ExtensionFigures {
  /** `null` for the built-in ones. */
  name: string | null;
  origin?: string;
  /** `null` when it has no such part. */
  listingTokens: number | null;
  bodyTokens: number | null;
  uses: number;
  carriedTokens: number;
  costUsd: number | null;
}

/** The costliest first. */
export function groupExtensions(sources: readonly SourceFigures[]): ExtensionFigures[] {
  const builtIn = new Set(sources.filter(({ origin }) => origin === 'built-in').map(({ name }) => name));
  return [...groupBy(sources, ({ name }) => (builtIn.has(name) ? null : name))]
    .map(([name, parts]): ExtensionFigures => {
      const uses = new Map(parts.map((part) => [part.name, part.uses ?? 0]));
      const sumSizes = (kind: SourceFigures['kind']): number | null =>
        parts.map((part) => (part.kind === kind ? part.tokens : null)).reduce(addKnown, null);
      return {
        name,
        origin: parts.find((part) => part.origin)?.origin,
        listingTokens: sumSizes('listing'),
        bodyTokens: sumSizes('body'),
        uses: sum([...uses.values()]),
        carriedTokens: sum(parts.map((part) => part.carriedTokens)),
        costUsd: parts.map((part) => part.costUsd).reduce(addKnown, null),
      };
    })
    .sort(compareByCost);
}
