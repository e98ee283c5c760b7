import type { Evidence, Kind } from '../memory/source-kinds.js';
import type { Tariff } from '../pricing/look-up.js';
import type { Usage } from '../pricing/usage.js';
import type { Size } from '../tokens/size.js';
import type { Reason } from './reasons.js';

/**
 * Where a load lies in the prompt, in order: among the tools, in the system prompt, at the head of the first message,
 * in what a fork subagent took over, in the conversation, or attached after the last message, which can be past the
 * last cache breakpoint.
 */
export type Placement = 'tools' | 'system' | 'launch' | 'inherited' | 'conversation' | 'attached';

export const BILLINGS = ['read', 'written', 'uncached'] as const;
export type Billing = (typeof BILLINGS)[number];

/** Consecutive requests of a thread that billed a load the same way. */
export type Run = [firstRequest: number, length: number, billing: Billing];

export type ListingPart = [name: string, older: number, newer: number, origin?: string];

/** One copy of a source entering one thread, and how each request billed it. */
export interface Load {
  name: string;
  kind: Kind;
  evidence: Evidence;
  size: Size;
  at: number;
  reason: Reason;
  /** The tool or hook event that brought it. */
  via?: string;
  /** Where an extension comes from, if the transcript says: `built-in`, `user`, `project`, `managed`, `claude.ai` or `plugin:<name>`. */
  origin?: string;
  runs: Run[];
  /** Set on a load that stands for a whole listing. `unpackRecord` gives each part a load of its own. */
  parts?: ListingPart[];
  /** Set on a load that stands for this many earlier ones, which are listed too. */
  mergedCopies?: number;
  hash?: string;
  /** Set when the client cut the text short: the lines left out, or `null` when it did not say. */
  cutLines?: number | null;
  /** How long the hook or tool took. */
  durationMs?: number;
  toolUseId?: string;
  /** For `saving`: the request that generated it, and the output tokens that took. */
  output?: [request: number, tokens: number];
}

/** A source that was in the prompt, though no record says how much of it. */
export interface Unsized {
  name: string;
  kind: Kind;
  /**
   * `schemas` and `body`: an older client records neither a server's schemas nor the text of an agent or a style.
   * `mixedOutput`: a command printed the file among other things, and its lines could not be told from theirs.
   * `subagent`: an older client leaves most hook text, and what servers announce, out of a subagent's transcript.
   */
  cause: 'schemas' | 'body' | 'mixedOutput' | 'subagent';
}

/** What a request's tool calls did. `fetch` and `save` mean that they did nothing else. */
export const PURPOSES = ['other', 'fetch', 'save', 'edit'] as const;
export type Purpose = (typeof PURPOSES)[number];

export interface Request {
  id: string;
  /** When the reply began. */
  at: number;
  /** When the prompt or tool result that it answers was ready. */
  sentAt: number;
  /** When the reply, and any memory tool that it called, had finished. */
  endedAt: number;
  tariff: Tariff;
  usage: Usage;
  purpose: Purpose;
  /** Calls within the request that have their own model's price: an advisor's, or an attempt that was declined. */
  advice?: { tariff: Tariff; usage: Usage }[];
  /** The layout of the prompt, where `usage` sums several model calls. */
  firstCall?: Usage;
  /** The API's own reason for a cache miss, such as `tools_changed`. */
  missReason?: string;
  /** It does not continue the request before it, since the user went back to an earlier message. */
  followsRewind?: boolean;
}

export interface ResidentLoad extends Load {
  placement: Placement;
  /** Where its row lies in the transcript. */
  offset: number;
  rowId?: string;
  /** On a branch that a rewind left. */
  isAbandoned?: boolean;
  /** Later rows do not descend from its row. An older client keeps it while it runs, and loses it on a resume. */
  isOffChain?: boolean;
  /** It enters the prompt one request later than its row suggests. */
  isLate?: boolean;
  /** Where the first request that carried it lies. */
  sentOffset?: number;
  /** Per model, the end of the shortest cached prefix that it was written in. Caches are not shared between models. */
  prefixEnds?: Record<string, number>;
  prefixEnd?: number;
}

export const isBeforeMessages = ({ placement }: ResidentLoad): boolean =>
  placement === 'system' || placement === 'tools';

export interface BilledRequest extends Request {
  /** As the API gave them. `id` is the message id unless that could repeat. */
  messageId: string;
  requestId?: string;
  /** Tells it from others with its message id: the request id, else the id of its first row. */
  qualifier: string;
  offset: number;
  isAborted?: boolean;
  /** Made by another session or thread, whose rows this one copied. */
  isInherited?: boolean;
  /** Memory's part of `usage`, once billed. */
  memory?: Usage;
}

/** The lengths, in characters, of the parts of a thread's first prompt. One that is not recorded is 0. */
export interface Opening {
  tools: number;
  system: number;
  /** The system prompt from its first load on. */
  systemTail: number;
  attached: number;
  typed: number;
  /** The size of what the user typed, and of any conversation before it. `null` when the file lacks its start. */
  message: Size | null;
}

export interface Ledger {
  requests: BilledRequest[];
  /** Earlier requests that a checkpoint has summed and let go. */
  settledRequests: number;
  resident: ResidentLoad[];
  dropped: Load[];
  /** Since the last compaction, each row that continues from an earlier one than its neighbour. */
  jumps: [offset: number, parentOffset: number][];
  /** How many resident loads there may be before the old ones are merged. */
  mergeAbove: number;
  /** How often loads have left the prompt, or been merged. */
  reshapes: number;
  opening: Opening;
  /** The cache read that shows the system prompt to have been read, once a request has been billed. */
  systemEnd?: { model: string; tokens: number };
  /** Where the last billed request's reply ends. */
  lastEnd?: { model: string; tokens: number };
}
