import { arrivalsIn, type Session } from '../../figures/selection.js';
import { autoMemoryInstructionsSize, wrapperSize } from '../../memory/launch-set.js';
import type { Obstacle } from '../../memory/obstacles.js';
import type { Kind } from '../../memory/source-kinds.js';
import type { DeadImport, FileLine, MemoryFile, MemoryTree, Scope, Timing } from '../../memory/tree.js';
import { listArrivals } from '../../memory/triggers.js';
import type { PriceList } from '../../pricing/look-up.js';
import { formatCount } from '../../system/format-numbers.js';
import { groupBy, median, sum } from '../../system/statistics.js';
import { type ExactCounts, hasExactCount } from '../../tokens/estimate.js';
import { measureSections } from '../../tokens/section-sizes.js';
import { assumeCharactersPerToken, tokensIn } from '../../tokens/size.js';
import type { Listings } from './listings.js';
import { measureNotes, type ScannedNote } from './notes.js';

const SESSIONS_FOR_HOOKS = 10;
/** The client's limit on launch files is a share of the window, with a floor. Seen on 2.1.358. */
const LAUNCH_LIMIT = { windowShare: 0.05, leastCharacters: 120_000 };

export interface ScannedFile {
  path: string;
  kind: Kind;
  scope: Scope;
  loads: Timing;
  why?: string;
  obstacle?: Obstacle;
  tokens: number;
  isExact: boolean;
  /** Of the text as loaded. */
  characters: number;
  importedBy?: FileLine;
  cutLines?: number;
  scopeMistake?: string;
  /** Each heading's own text, without its subsections. */
  sections?: { title: string; depth: number; tokens: number }[];
}

/** What one use of a matching file adds to the prompt. */
export interface ScannedTrigger {
  /** Globs and folders that each bring the same files. */
  patterns: string[];
  tokens: number;
  files: number;
  largestPath: string;
}

export interface Scan {
  project: string;
  model: string;
  /** The files that load at launch, summed. */
  launchTokens: number;
  /** The client's own wording around them. */
  framingTokens: number;
  windowTokens: number;
  windowShare: number;
  /** Of the launch files without the index. Claude Code warns when they pass its limit. */
  launchCharacters: number;
  launchLimitCharacters: number;
  files: ScannedFile[];
  /** The largest first. */
  triggers: ScannedTrigger[];
  extensions: Listings;
  /** Median size of one injection, in recent sessions. */
  hooks: { name: string; tokens: number; sessions: number }[];
  /** The topic files of auto memory, the dearest first. */
  notes: ScannedNote[];
  deadImports: DeadImport[];
}

function measureHooks(sessions: readonly Session[], model: string): Scan['hooks'] {
  const injections = sessions.slice(-SESSIONS_FOR_HOOKS).flatMap((session) =>
    arrivalsIn(session)
      .filter(({ load }) => load.kind === 'hook')
      .map(({ load }) => ({ load, session })),
  );
  return [...groupBy(injections, ({ load }) => load.name)].map(([name, all]) => ({
    name,
    tokens: Math.round(median(all.map(({ load }) => tokensIn(load.size, model))) ?? 0),
    sessions: new Set(all.map(({ session }) => session)).size,
  }));
}

function measureTriggers(tree: MemoryTree, model: string): ScannedTrigger[] {
  const countTokens = (file: MemoryFile): number => tokensIn(file.size, model);
  return listArrivals(tree.files, tree.project)
    .map(({ patterns, files }) => ({
      patterns,
      tokens: sum(files.map(countTokens)),
      files: files.length,
      largestPath: files.reduce((largest, file) => (countTokens(file) > countTokens(largest) ? file : largest)).path,
    }))
    .sort((a, b) => b.tokens - a.tokens);
}

interface ScanExtras {
  sessions: readonly Session[];
  extensions: Listings;
  withSections?: boolean;
  /** By path, when the client was just asked. */
  exact?: ReadonlyMap<string, number>;
  earlierCounts: ExactCounts;
  prices: PriceList;
  windowTokens: number;
}

function measureFile(file: MemoryFile, model: string, extras: ScanExtras): ScannedFile {
  const { text, raw: _raw, size, trigger: _trigger, ...facts } = file;
  const exact = extras.exact?.get(file.path);
  const hasSections = extras.withSections && file.loads !== 'never' && file.kind !== 'topic';
  return {
    ...facts,
    tokens: exact ?? tokensIn(size, model),
    isExact: exact !== undefined || (!file.cutLines && hasExactCount(text, extras.earlierCounts, model)),
    characters: text.length,
    sections:
      hasSections && /^#|^[=-]{2,}/m.test(text)
        ? measureSections(text, model).map(({ lines: _, ...section }) => section)
        : hasSections
          ? []
          : undefined,
  };
}

export function buildScan(tree: MemoryTree, model: string, extras: ScanExtras): Scan {
  const files = tree.files.map((file) => measureFile(file, model, extras));
  const launch = files.filter((file) => file.loads === 'launch');
  const launchTokens = sum(launch.map((file) => file.tokens));
  const framing = [
    ...(launch.length > 0 ? [wrapperSize(launch.map((file) => file.path))] : []),
    ...(tree.autoMemoryFolder ? [autoMemoryInstructionsSize(model)] : []),
  ];
  const { windowTokens } = extras;
  const windowCharacters = windowTokens * assumeCharactersPerToken(model);
  return {
    project: tree.project,
    model,
    launchTokens,
    framingTokens: sum(framing.map((size) => tokensIn(size, model))),
    windowTokens,
    windowShare: launchTokens / windowTokens,
    launchCharacters: sum(launch.filter((file) => file.kind !== 'index').map((file) => file.characters)),
    launchLimitCharacters: Math.max(LAUNCH_LIMIT.leastCharacters, windowCharacters * LAUNCH_LIMIT.windowShare),
    files,
    triggers: measureTriggers(tree, model),
    extensions: extras.extensions,
    hooks: measureHooks(extras.sessions, model),
    notes: measureNotes(tree, extras.sessions, extras.prices, model),
    deadImports: tree.deadImports,
  };
}

export const warnOfClientLimit = ({ launchCharacters, launchLimitCharacters }: Scan): string[] =>
  launchCharacters > launchLimitCharacters
    ? [
        `The launch files hold ${formatCount(launchCharacters)} characters, over Claude Code's limit of ${formatCount(launchLimitCharacters)} for this model. It loads them, and warns at every start. "memtoll trim" makes them smaller.`,
      ]
    : [];
