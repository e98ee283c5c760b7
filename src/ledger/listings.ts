// The hundred entries of a listing enter and leave a prompt together, so one load stands for them until a report
// needs their names.

import type { Kind } from '../memory/source-kinds.js';
import { type Size, sumSizes } from '../tokens/size.js';
import type { Load } from './model.js';
import type { SessionRecord } from './session.js';

export interface ListedSource {
  name: string;
  size: Size;
  origin?: string;
}

const BUNDLE_NAME = 'listing';

export function bundleListing(
  sources: readonly ListedSource[],
  kind: Kind = 'listing',
): Pick<Load, 'name' | 'kind' | 'size' | 'origin' | 'parts'> {
  const [only] = sources;
  if (only && sources.length === 1) return { name: only.name, size: only.size, origin: only.origin, kind };
  return {
    name: BUNDLE_NAME,
    kind,
    size: sumSizes(sources.map(({ size }) => size)),
    parts: sources.map(({ name, size, origin }) =>
      origin ? [name, size[0], size[1], origin] : [name, size[0], size[1]],
    ),
  };
}

/** Gives each listed source a load of its own. They share their `runs`. */
export const unpackListings = (loads: readonly Load[]): Load[] =>
  loads.flatMap((load) => {
    const { parts, kind, evidence, at, reason, runs } = load;
    if (!parts) return load;
    return parts.map(([name, older, newer, origin]): Load => {
      return { name, kind, evidence, size: [older, newer], at, reason, origin, runs };
    });
  });

export const unpackRecord = (record: SessionRecord): SessionRecord => ({
  ...record,
  threads: record.threads.map((thread) => ({ ...thread, loads: unpackListings(thread.loads) })),
});

const isListed = (load: Load): boolean =>
  (load.kind === 'listing' || load.kind === 'tool') && !load.mergedCopies && !load.parts;

const cameTogether = (one: Load, other: Load): boolean =>
  isListed(one) &&
  isListed(other) &&
  one.kind === other.kind &&
  one.at === other.at &&
  one.reason === other.reason &&
  one.evidence === other.evidence &&
  (one.runs === other.runs || String(one.runs) === String(other.runs));

/** The reverse of `unpackListings`, for storing. */
export function packListings(loads: readonly Load[]): Load[] {
  const groups: [Load, ...Load[]][] = [];
  for (const load of loads) {
    const group = groups.at(-1);
    if (group && cameTogether(group[0], load)) group.push(load);
    else groups.push([load]);
  }
  return groups.map((group) => {
    const { kind, evidence, at, reason, runs } = group[0];
    return group.length === 1 ? group[0] : { ...bundleListing(group, kind), evidence, at, reason, runs };
  });
}
