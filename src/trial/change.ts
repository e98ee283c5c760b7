// The one thing in which the two sides of a trial differ.
import { readClientSettings, SETTINGS_SCOPES } from '../claude/settings.js';
import { concerns, originalPath, readJournal } from '../cut/journal.js';
import { isAutoMemoryOn } from '../memory/auto-memory.js';
import type { Checkout } from '../memory/repository-tree.js';
import { formatDay } from '../output/labels.js';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { readBytes } from '../system/files.js';
import { asFields, type Fields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { baseName } from '../system/paths.js';
import { formatClock } from '../system/time.js';

export const SIDES = ['before', 'after'] as const;
export type SideName = (typeof SIDES)[number];

/** The side called `after` has the files as they are now. */
export interface Change {
  description: string;
  /** What `before` has in place of today's files, by real path. `null` stands for no file. */
  earlierFiles: Map<string, Buffer | null>;
  /** Claude Code settings for `after` alone. */
  laterSettings: Fields;
  /** Files that hold text which no longer loads at launch. */
  movedTo: string[];
  warnings: string[];
}

export function findLastCut(where: Locations, { project }: Checkout): Change {
  const entry = readJournal(where).entries.findLast((each) => concerns(each, project));
  if (!entry)
    throw new MemtollError(
      'There is no split or trim here to try. Run "memtoll trim --apply" first, or name the change: --base REF, or --without auto-memory.',
    );
  const originals = entry.sources.map(({ path, beforeDigest }, at): [string, Buffer] => {
    const bytes = readBytes(originalPath(where, entry, at));
    if (bytes && computeDigest(bytes) === beforeDigest) return [path, bytes];
    throw new MemtollError(`${originalPath(where, entry, at)} is missing or damaged. Use --base REF instead.`);
  });
  const edited = entry.sources.filter(({ path, afterDigest }) => computeDigest(readBytes(path) ?? '') !== afterDigest);
  const movedTo = entry.created.map(({ path }) => path);
  return {
    description: `the cut of ${formatDay(entry.at)} ${formatClock(entry.at)}`,
    earlierFiles: new Map([...originals, ...movedTo.map((path): [string, null] => [path, null])]),
    laterSettings: {},
    movedTo,
    warnings: edited.map(({ path }) => `${baseName(path)} was edited after the cut, so those edits are tried too.`),
  };
}

export function switchOffLayer(where: Locations, { project }: Checkout, layer: string): Change {
  const settings = readClientSettings(where, project);
  const change = { earlierFiles: new Map(), movedTo: [], warnings: [] };
  if (/^auto[- ]?memory$/i.test(layer)) {
    if (!isAutoMemoryOn(where, settings))
      throw new MemtollError('Auto memory is off here already, so both sides would be the same. Turn it on first.');
    return { ...change, description: 'switching off auto memory', laterSettings: { autoMemoryEnabled: false } };
  }
  const plugins = Object.assign({}, ...SETTINGS_SCOPES.toReversed().map((at) => asFields(settings[at].enabledPlugins)));
  const enabled = Object.keys(plugins).filter((id) => plugins[id] !== false);
  const named = enabled.filter((id) => [id, id.split('@')[0]].includes(layer));
  if (named.length === 0)
    throw new MemtollError(
      `No plugin called "${layer}" is enabled here. --without takes one of: ${['auto-memory', ...enabled].join(', ')}.`,
    );
  return {
    ...change,
    description: `switching off ${named.join(' and ')}`,
    laterSettings: { enabledPlugins: Object.fromEntries(named.map((id) => [id, false])) },
  };
}
