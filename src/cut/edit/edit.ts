// What can be done to a file, and what comes of it. Split, trim and plans all go through these.
import type { Locations } from '../../system/locations.js';
import { sum } from '../../system/statistics.js';
import type { Part } from '../select.js';
import type { Places } from './destination.js';
import type { Keep } from './keep.js';
import type { Source } from './source.js';

export interface CutContext {
  where: Locations;
  /** The folder that relative globs were typed in. */
  cwd: string;
  model: string;
  places: Places;
}

interface Wording {
  when?: string;
  /** The whole pointer. `{path}` stands for where the text went. */
  pointer?: string;
}

export type Target =
  | { to: 'doc'; path?: string }
  | { to: 'rule'; path?: string; globs: string[] }
  | { to: 'skill'; name: string; description?: string }
  | { to: 'delete' };

export type TextEdit = Target & Wording & { parts: Part[]; keep: Keep };
export type ImportEdit = Wording & { to: 'pointer'; target: string };
export type Edit = TextEdit | ImportEdit;

/** `undefined` stands for no file. */
export interface FileChange {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

export interface Outcome {
  destination?: string;
  pointer?: string;
  /** Net of the pointer, the copies that stay and a skill's description. */
  savedTokens: number;
}

/** One file before and after a cut, and the files that the cut creates. */
export interface FileCut {
  source: Source;
  before: Buffer;
  after: Buffer;
  created: { path: string; bytes: Buffer }[];
  outcomes: Map<Edit, Outcome>;
  /** Each time the file loads, net of pointers. */
  savedTokens: number;
  /** What the descriptions of new skills add to every prompt. */
  listingTokens: number;
  keptRules: number;
  /** The lines that stay as a copy. */
  keptLines: string[];
  /** The lines of an index that still never load. */
  cutLines?: number;
}

export const countSavedAtLaunch = (cuts: readonly FileCut[]): number =>
  sum(
    cuts.map(({ source, savedTokens, listingTokens }) => (source.loads === 'launch' ? savedTokens : 0) - listingTokens),
  );

export const listChanges = (cuts: readonly FileCut[]): FileChange[] =>
  cuts.flatMap(({ source, before, after, created }) => [
    { path: source.path, before, after },
    ...created.map(({ path, bytes }) => ({ path, before: undefined, after: bytes })),
  ]);
