import type { PriceSettings } from '../pricing/look-up.js';
import { isInside, withSlashes } from '../system/paths.js';

const DEFAULT_SEGMENTS = ['mem', 'cache', 'warning', 'share', 'carried'] as const;
export const SEGMENT_NAMES = [...DEFAULT_SEGMENTS, 'extensions'] as const;
export type SegmentName = (typeof SEGMENT_NAMES)[number];

export const USER_CONFIG_FILE = 'config.json';
export const PROJECT_CONFIG_FILE = '.memtoll.json';

/** What the user's config adds to the built-in rules. */
export interface SourceRules {
  /** Globs over absolute paths with forward slashes. One that starts with `!` takes files out. */
  pointedGlobs: string[];
  memoryServers: string[];
}

/** Hides the audit items that match all of its fields. */
export interface IgnoredItem {
  rule?: string;
  path?: string;
  text?: string;
}

/** The user's and the project's settings, merged, with defaults filled in. */
export interface Config extends PriceSettings {
  budgetTokens?: number;
  segments: SegmentName[];
  /** 0 turns the warning off. */
  stepWarningTokens: number;
  previousStatusLineTimeoutMs: number;
  rules: SourceRules;
  captureFolders: string[];
  /** Other config or history folders whose sessions count too. */
  from: string[];
  audit: { ignore: IgnoredItem[] };
}

export const DEFAULT_CONFIG: Config = {
  segments: [...DEFAULT_SEGMENTS],
  stepWarningTokens: 10_000,
  previousStatusLineTimeoutMs: 3000,
  rules: { pointedGlobs: [], memoryServers: [] },
  captureFolders: [],
  from: [],
  audit: { ignore: [] },
  prices: {},
  priceMultiplier: 1,
};

/** Where claude-mem runs its own sessions. */
export const isObserverFolder = (folder: string): boolean =>
  `${withSlashes(folder)}/`.includes('/.claude-mem/observer-sessions/');

/** A session in such a folder only captures memory for other sessions, so all of its cost is memory's. */
export const isCaptureFolder = ({ captureFolders }: Config, folder: string): boolean =>
  isObserverFolder(folder) || captureFolders.some((each) => isInside(folder, each));
