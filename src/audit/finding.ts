import type { Replayed } from '../cut/cut.js';
import { describeSaving } from '../figures/saving.js';
import type { FileLine } from '../memory/tree.js';
import type { Savable } from '../project/price-saving.js';
import { formatCount, formatEstimate } from '../system/format-numbers.js';
import { sum } from '../system/statistics.js';
import type { Remedy } from './remedy.js';

export type Group = 'fix' | 'stale' | 'move' | 'keep';

/** What a rule reports: one cause, however many places show it. */
export interface Problem extends Savable {
  /** A file's or folder's absolute path, or a name such as `hook:…`, `mcp:…` or `skill:…`. */
  path: string;
  /** First and last, counted from 1. */
  lines: [number, number] | null;
  /** The other places that show the same cause. */
  alsoAt?: FileLine[];
  title: string;
  evidence: string;
  /** A line of a hook's text. It joins the evidence once its secrets are masked. */
  quote?: string;
  remedy: Remedy | null;
  /** For a move that history backs: its saving, replayed on the sessions that carried it. */
  replayed?: Replayed;
  /** For a saving that is not a smaller main prompt, and so is priced by its rule. */
  savedUsdPerMonth?: number | null;
}

export interface Finding extends Problem {
  group: Group;
  rule: string;
  /** At the pace of the last 30 days. `null` without sessions or prices. */
  savedUsdPerMonth: number | null;
}

type Located = Pick<Problem, 'path' | 'lines' | 'alsoAt' | 'remedy' | 'savedTokens'>;

/** The part of a problem that says where it is. The first place is the one to edit. */
export function locateAt([first, ...others]: readonly FileLine[]): Located {
  const { path, line } = first as FileLine;
  return {
    path,
    lines: [line, line],
    alsoAt: others.length > 0 ? others.map((place) => ({ path: place.path, line: place.line })) : undefined,
    savedTokens: 0,
    remedy: { action: 'edit', path, line },
  };
}

const MOST_NAMED = 4;

/** "a, b and c", or "a, b, c, d and 9 more". */
export function joinNames(names: readonly string[]): string {
  const parts =
    names.length > MOST_NAMED
      ? [...names.slice(0, MOST_NAMED), `${formatCount(names.length - MOST_NAMED)} more`]
      : names;
  return new Intl.ListFormat('en-GB').format(parts);
}

const MOST_SEPARATE = 3;

/** A few faults of one kind in one place are separate slips. More than that have one cause, and make one item. */
export const bundleMany = <Item>(items: readonly Item[]): Item[][] =>
  items.length > MOST_SEPARATE ? [[...items]] : items.map((item) => [item]);

const GROUP_TITLES: Record<Group, string> = { fix: 'Fix', stale: 'Stale', move: 'Move', keep: 'Keep' };

export const formatTitle = ({ group, title }: Finding): string => `${GROUP_TITLES[group]}: ${title}`;

export const formatPlace = ({ lines }: Finding, name: string): string =>
  lines ? `${name}:${lines[0]}${lines[1] > lines[0] ? `-${lines[1]}` : ''}` : name;

/** Without dollars it gives the tokens alone. The audit says once why they are unknown. */
export function formatSaving(findings: readonly Finding[]): string {
  const tokensPerSession = sum(findings.map(({ savedTokens }) => savedTokens));
  const dollars = findings.flatMap(({ savedUsdPerMonth }) => savedUsdPerMonth ?? []);
  return dollars.length < findings.length
    ? `${formatEstimate(tokensPerSession)} tokens per session`
    : describeSaving({ tokensPerSession, usdPerMonth: sum(dollars) });
}
