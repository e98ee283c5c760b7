import type { Load, Request } from './model.js';

export interface ThreadRecord {
  /** `main`, or a subagent's id. */
  id: string;
  agentType?: string;
  /** The first request whose launch memory is known. Absent when none is. */
  launchKnownFrom?: number;
  firstPromptAt?: number;
  compactionTimes: number[];
  requests: Request[];
  loads: Load[];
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
  project: string;
  title?: string;
  clients: string[];
  /** When its file was made, and whether as a fork: these decide who owns a request found in two sessions. */
  createdAt: number;
  isFork: boolean;
  skippedLines: number;
  /** The client's own count of tokens, which includes requests that have no row. */
  clientTokens?: number;
  /** The first and last readings that the status line saw. */
  quota: QuotaReading[];
  threads: ThreadRecord[];
}

export const hasRequests = ({ threads }: SessionRecord): boolean => threads.some(({ requests }) => requests.length > 0);

/** A session by its place: `<folder>/<id>`, the same under `projects` and under `history`. */
export type SessionKey = string;
export const keyOf = (session: { folder: string; id: string }): SessionKey => `${session.folder}/${session.id}`;
