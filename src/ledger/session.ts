import type { Tariff } from '../pricing/look-up.js';
import type { Usage } from '../pricing/usage.js';
import type { Size } from '../tokens/size.js';
import type { Load, Request, Unsized } from './model.js';

export interface ThreadRecord {
  /** `main`, or a subagent's id. */
  id: string;
  agentType?: string;
  /** The first request whose launch memory is known. Absent when none is. */
  launchKnownFrom?: number;
  firstPromptAt?: number;
  /** The model as it was last asked for, with `[1m]` or a Bedrock region, on clients that record it. */
  askedModel?: string;
  /** The part of Claude Code's own prompt that no load accounts for. Absent when that prompt's size is unknown. */
  unitemised?: Size;
  compactionTimes: number[];
  requests: Request[];
  loads: Load[];
  /** Each time that an extension was used, with the index of the request that it belongs to. */
  uses?: { name: string; request: number }[];
  /** What was in the prompt but could not be sized. Its sources' figures are too low. */
  unsized?: Unsized[];
}

/** What the client billed for requests that have no row, such as a compaction's own. */
export interface UnrecordedUsage {
  /** When the client wrote the total that shows it. */
  at: number;
  tariff: Tariff;
  usage: Usage;
  /** Memory's part of `usage`, inferred. `null` when launch memory is unknown. */
  memory: Usage | null;
}

export interface QuotaReading {
  at: number;
  fiveHourPercent?: number;
  sevenDayPercent?: number;
}

/** One session's billed copies: all that any report needs, and no text. */
export interface SessionRecord {
  id: string;
  folder: string;
  /** The folder that the client was started in. */
  project: string;
  /** The repository that held `project`. A worktree has its own `checkout`, and the `root` of the main one. */
  repository?: { root: string; checkout: string /** From its remote, as in `owner/name`. */; name?: string };
  title?: string;
  clients: string[];
  /** When its file was made. */
  createdAt: number;
  /** It began as a copy of another session, which owns the requests that both hold. */
  isFork: boolean;
  /** It only captures memory for other sessions, by its own project's config. */
  isCapture?: boolean;
  skippedLines: number;
  /** Web searches were counted. Records of format 1 and 2 did not count them. */
  hasFees?: boolean;
  /** The client's own count of tokens, which includes requests that have no row. */
  clientTokens?: number;
  /** Absent when the client's own total is not known. */
  unrecorded?: UnrecordedUsage[];
  /** Some of the session's runs have no usable total, so `unrecorded` is too low. */
  isUnrecordedPartial?: boolean;
  /** Replies with no count of input, as some gateways give. No load is billed for them. */
  requestsWithoutUsage?: number;
  /** The first and last readings that the status line saw. */
  quota: QuotaReading[];
  threads: ThreadRecord[];
}

export const hasRequests = ({ threads }: SessionRecord): boolean => threads.some(({ requests }) => requests.length > 0);
