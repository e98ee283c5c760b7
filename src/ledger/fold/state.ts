import type { FileUse } from '../../claude/shell-files.js';
import type { FindEarlier } from '../../claude/transcript/earlier-rows.js';
import type { Transcript } from '../../claude/transcript/open-transcript.js';
import type { DatedTotal } from '../../claude/transcript/sibling-totals.js';
import type { SourceRules } from '../../config/config.js';
import type { LaunchSet } from '../../memory/launch-set.js';
import type { ExactCounts } from '../../tokens/estimate.js';
import type { Size } from '../../tokens/size.js';
import type { HookEvidence } from '../launches.js';
import { createLedger } from '../ledger.js';
import type { BilledRequest, Ledger, Load, Request, Unsized } from '../model.js';

/** Raise it when the fold's results or state change: checkpoints are then dropped and history is recomputed. */
export const FOLD_VERSION = 10;

/** A tool call whose result may be memory, or may bring lazy files with it. */
export interface PendingCall {
  id: string;
  tool: string;
  files?: FileUse;
  server?: string;
  /** It names memory, where a search only may turn some up. */
  isForMemory: boolean;
}

/** A hook whose text arrives in a later row that does not name it. */
export interface PendingHook {
  event: string;
  name: string;
  hash: string;
  isLong: boolean;
  durationMs?: number;
}

/** A skill or a slash command whose text may come in a later row. */
export interface AwaitedSkill {
  /** Of the tool call, or of the command's row. */
  id: string;
  name: string;
  isUseNoted: boolean;
}

export interface Thread {
  /** `main`, or a subagent's id. */
  id: string;
  agentType?: string;
  /** The custom agent that the main thread runs as. */
  mainAgent?: string;
  askedModel?: string;
  /**
   * A fork writes its own folder on the rows that it copies. Where the conversation began in another, this is the
   * folder that Claude was last told. It is `null` where the rows are right.
   */
  toldFolder?: string | null;
  /** The folder of the latest `/cd`. */
  movedTo?: string;
  /** A subagent that starts with its parent's whole prompt. */
  isFork?: boolean;
  ledger: Ledger;
  /** The last row at which loads left the prompt, or were merged. */
  reshapedOffset: number;
  uses: { name: string; request: number }[];
  unsized: Unsized[];
  /** From when the transcript itself holds launch memory. */
  recordsLaunchSince?: number;
  recordsSystemPrompt?: boolean;
  /** Its client would have recorded launch memory, had any loaded. */
  recordsContext?: boolean;
  /** The first request whose launch memory is known. */
  launchKnownFrom?: number;
  /** Identifies the launch set taken from the hook log or the disk since the last compaction. */
  launchHash?: string;
  /** Whether a request has been made since the start or the last compaction. */
  hasLaunched?: boolean;
  compactionTimes: number[];
  compactionOffset: number;
  /** How many compactions had happened when the turn began. Launch memory is read again only then. */
  compactionsBeforeTurn: number;
  /** The shell's folder when the turn began. */
  turnFolder?: string;
  /** The rows that the last compaction kept: by id, or as a range of offsets. */
  preserved?: { rowIds: string[]; head: number; tail: number };
  /** The launch memory that the last compaction dropped. The next prompt loads it again. */
  compactedLaunch?: Size;
  /** Keys of the prose files that resident memory names. */
  pointed: string[];
  /** By key, the files of instructions that have loaded. */
  loadedFiles: Record<string, 'instructions' | 'scoped'>;
  indexFolders: string[];
  memoryServers: string[];
  pendingCalls: PendingCall[];
  pendingHooks: PendingHook[];
  awaitedSkills: AwaitedSkill[];
  /** Look-ups of tools whose schemas no row has given yet. */
  awaitedSchemas: { names: string[]; offset: number; rowId?: string }[];
  schemaSizes: Record<string, Size>;
  /** By the key of the file in which the client saved a long output: the call that printed it, or the hook. */
  savedOutputs: Record<string, FileUse | Pick<Load, 'name' | 'kind'>>;
  /** The calls of the latest request. */
  callIds: string[];
  lastRowId?: string;
  /** Whether rows name their parents, without which a rewind cannot be told. */
  isChained?: boolean;
  /** The prompts that began the conversation anew, though by their parents they continue it. */
  unmarkedRewinds: RowPlace[];
  firstPromptAt?: number;
  /** Where the latest typed prompt or slash command lies. */
  promptOffset?: number;
  /** Where the last row of the latest request's prompt lies. */
  lastSentOffset?: number;
  /** When the latest prompt or tool result was ready. */
  readyAt?: number;
  /** Whether a prompt or a tool result has come since the last row of a reply. */
  hasNewInput?: boolean;
  hasOwnRequest?: boolean;
}

export type RowPlace = [offset: number, at: number];
export type WaitingRow = { id: string; offset: number };

/** All that is known of one transcript file up to `offset`. It holds no text. */
export interface Fold {
  offset: number;
  skippedLines: number;
  /** The file's own thread first. Clients before 2.0 add their subagents to the same file. */
  threads: [Thread, ...Thread[]];
  rows: Map<string, RowPlace>;
  sidechainOfRow: Map<string, string>;
  /** Ids that rows have named as their parent, and that no row has had so far. */
  unseenParents: string[];
  /** The ids of rows that lie after a child of theirs. */
  lateRows: string[];
  /** By the id of a row that is still to be folded, its children that have been read. */
  waitingRows: Map<string, WaitingRow[]>;
  /** The latest time among rows that a checkpoint has let go. */
  forgottenUntil?: number;
  lastAt?: number;
  /** The time on the first row of the conversation, or of a prompt's queuing. A fork is opened later than the rows that it copied. */
  openedAt?: number;
  startsCompacted?: boolean;
  hasCopiedRows?: boolean;
  /** The session that its first message names. Older clients leave it unchanged in a copy. */
  firstSessionId?: string;
  /** By message id, the subagents' replies that this file repeats. */
  subagentReplies: Record<string, { agentId: string; request: Request }>;
  /** Two requests have had the same message id. */
  reusesIds?: boolean;
  project?: string;
  title?: string;
  hasCustomTitle?: boolean;
  clients: string[];
  clientTotals: DatedTotal[];
}

/** What the fold needs from outside the transcript. Each part is asked for only when it is needed. */
export interface FoldContext {
  home: string;
  exact?: ExactCounts;
  rulesFor(project: string): SourceRules;
  hookEvidence(): HookEvidence;
  launchOnDisk(project: string): LaunchSet | undefined;
  /** Takes the file that holds each line of some output today, and gives the answer that history has for it. */
  settleOwners?(key: string, owners: readonly (string | undefined)[]): (string | undefined)[];
  /** The session's main fold, when this file is a subagent's. */
  parent?: Fold;
  /** Its transcript, read again only for a fork subagent whose parent has dropped loads since. */
  parentTranscript?: Transcript;
  isInherited?(request: BilledRequest): boolean;
  shouldStop?(): boolean;
}

/** What a step can ask of the reading that it is part of. */
export interface Reading {
  transcript: Transcript;
  findRow: FindEarlier;
  /** The parent's main thread as it was at the row with this offset. */
  replayParent(offset: number): Thread | undefined;
  /** The same for this file's own thread. */
  replaySelf(offset: number): Thread;
}

/** The row being folded. */
export interface Step {
  fold: Fold;
  thread: Thread;
  context: FoldContext;
  reading: Reading;
  offset: number;
  at: number;
  rowId?: string;
  parentId?: string | null;
  cwd: string;
}

export const MAIN_THREAD = 'main';

// Optional fields are spelled out too, because the fold is much slower over objects whose shape changes.
export const createThread = (id: string, agentType?: string): Thread => ({
  id,
  agentType,
  ledger: createLedger(),
  compactionTimes: [],
  compactionOffset: -1,
  compactionsBeforeTurn: 0,
  turnFolder: undefined,
  pointed: [],
  indexFolders: [],
  memoryServers: [],
  pendingCalls: [],
  pendingHooks: [],
  callIds: [],
  unmarkedRewinds: [],
  reshapedOffset: -1,
  uses: [],
  unsized: [],
  loadedFiles: {},
  awaitedSkills: [],
  awaitedSchemas: [],
  schemaSizes: {},
  savedOutputs: {},
  mainAgent: undefined,
  askedModel: undefined,
  toldFolder: undefined,
  movedTo: undefined,
  recordsContext: undefined,
  isFork: undefined,
  recordsLaunchSince: undefined,
  recordsSystemPrompt: undefined,
  launchKnownFrom: undefined,
  launchHash: undefined,
  hasLaunched: undefined,
  compactedLaunch: undefined,
  lastRowId: undefined,
  isChained: undefined,
  firstPromptAt: undefined,
  promptOffset: undefined,
  lastSentOffset: undefined,
  readyAt: undefined,
  hasNewInput: undefined,
  hasOwnRequest: undefined,
});

export const createFold = (thread: Thread = createThread(MAIN_THREAD), lateRows: readonly string[] = []): Fold => ({
  offset: 0,
  skippedLines: 0,
  threads: [thread],
  rows: new Map(),
  sidechainOfRow: new Map(),
  unseenParents: [],
  lateRows: [...lateRows],
  waitingRows: new Map(lateRows.map((id) => [id, []])),
  clients: [],
  clientTotals: [],
  forgottenUntil: undefined,
  lastAt: undefined,
  openedAt: undefined,
  startsCompacted: undefined,
  hasCopiedRows: undefined,
  firstSessionId: undefined,
  subagentReplies: {},
  reusesIds: undefined,
  project: undefined,
  title: undefined,
  hasCustomTitle: undefined,
});

export const getMainFold = (step: Step): Fold => step.context.parent ?? step.fold;
export const getProject = (step: Step): string => getMainFold(step).project ?? step.cwd;

/** Launch memory comes from this folder, and the paths that it names start there. A subagent may precede a `/cd`. */
export const getLaunchFolder = (step: Step): string =>
  step.thread.movedTo ?? (getMainFold(step).threads[0].movedTo ? step.cwd : getProject(step));

export const getRules = (step: Step): SourceRules => step.context.rulesFor(getProject(step));
