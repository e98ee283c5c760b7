// What comes of a plan. `PlanMove` is the instruction, and `Move` is that instruction worked out on today's files.

import type { MemoryFile } from '../memory/tree.js';
import type { Savable } from '../project/price-saving.js';
import { MemtollError } from '../system/errors.js';
import type { Fields } from '../system/json.js';
import type { OpenFile } from './edit/source.js';
import type { PlanMove } from './plan/schema.js';
import type { Rung } from './pointer.js';
import type { Part } from './select.js';

export interface Move extends Savable {
  planned: PlanMove;
  /** Its place in the plan. */
  index: number;
  /** The file that it changes, the file or folder that it excludes, or the name of what it hides. */
  path: string;
  /** Empty for an import or an exclusion. */
  parts: Part[];
  destination?: string;
  pointer?: string;
  /** The destination existed, and the text goes to its end. */
  isAppended?: boolean;
  exclusion?: Exclusion;
  settings: AddedSetting[];
  /** The launch files that stop loading because of it. */
  unloaded: MemoryFile[];
  replayed?: Replayed;
}

export interface AddedSetting {
  path: string;
  setting: Fields;
}

export interface Exclusion {
  globs: string[];
  files: string[];
}

/** What a move would have saved in the sessions that carried its text. */
export interface Replayed {
  sessions: number;
  requests: number;
  usedIn: number;
  rung: Rung;
  /** Over all those sessions, net of the pointer and of fetching the text where it was used. */
  carriedTokens: number;
  costUsd: number | null;
}

/** `undefined` stands for no file. */
export interface FileChange {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** For a new file. */
  mode?: number;
}

/** Text on its way to a document, a rule or a skill. */
export interface MovedText {
  move: Move;
  destination: string;
  frontMatter: string;
  text: string;
}

/** One memory file after a cut, and the text that leaves it. */
export interface FileCut {
  file: OpenFile;
  after: Buffer;
  moved: MovedText[];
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

/** All that one command does, and that one undo takes back. */
export interface Cut {
  moves: Move[];
  files: FileCut[];
  changes: FileChange[];
  warnings: string[];
  /** At launch, net of pointers and skill descriptions. */
  savedTokens: number;
}

export class RefusedMove extends MemtollError {
  constructor(
    readonly index: number,
    readonly reason: string,
  ) {
    super(`moves[${index}]: ${reason}`);
  }
}

/** Makes a refusal say which move it is about. */
export function inMove<Result>({ index }: Pick<Move, 'index'>, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof MemtollError && !(error instanceof RefusedMove)
      ? new RefusedMove(index, error.message)
      : error;
  }
}
