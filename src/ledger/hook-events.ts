import type { AutoMemory } from '../memory/auto-memory.js';
import type { FileFacts } from '../memory/loaded-text.js';
import { asFields } from '../system/json.js';

export const EVENT_FORMAT = 1;

export interface StartEvent extends AutoMemory {
  type: 'start';
  /** startup, resume, clear, compact or fork. */
  source: string;
  /** The agent that the session runs as. */
  agent?: string;
}

export interface LoadedEvent extends FileFacts {
  type: 'loaded';
  /** session_start, compact, include, nested_traversal or path_glob_match. */
  reason: string;
  trigger?: string;
  parent?: string;
  agentId?: string;
}

export interface ToolEvent {
  type: 'tool';
  action: 'read' | 'write';
  name: string;
  toolUseId?: string;
  durationMs?: number;
}

/** Percentages of the plan's limits, as the status line was told them. */
export interface QuotaEvent {
  type: 'quota';
  fiveHourPercent?: number;
  sevenDayPercent?: number;
}

export type EventBody = StartEvent | LoadedEvent | ToolEvent | QuotaEvent | { type: 'end'; reason: string };
export type Logged<Body> = Body & { format: number; at: number };
export type HookEvent = Logged<EventBody>;

export function isFileFacts(value: unknown): value is FileFacts {
  const { path, size, names } = asFields(value);
  return (
    typeof path === 'string' &&
    Array.isArray(names) &&
    Array.isArray(size) &&
    size.length === 2 &&
    size.every(Number.isFinite)
  );
}

export function isHookEvent(value: unknown): value is HookEvent {
  const event = asFields(value);
  if (event.format !== EVENT_FORMAT || typeof event.at !== 'number') return false;
  if (event.type === 'loaded') return isFileFacts(event);
  if (event.type !== 'start') return typeof event.type === 'string';
  return (
    (event.index === undefined || isFileFacts(event.index)) &&
    Array.isArray(event.agentIndexes) &&
    event.agentIndexes.every(isFileFacts)
  );
}
