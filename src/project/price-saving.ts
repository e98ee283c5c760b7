// The one function that says what a saving is worth, for audit, trim, split and compare alike.
import { measurePace, type Pace, type Saving } from '../figures/saving.js';
import type { Session } from '../figures/selection.js';
import { sum } from '../system/statistics.js';
import type { Project } from './project.js';

export interface Savable {
  /** How much smaller each session's prompt becomes. */
  savedTokens: number;
  /** The text loads in every project, and so the saving holds there too. */
  isEverywhere?: boolean;
  /** The saving as replayed on real sessions, net of fetching the text where it was used. */
  replayed?: { sessions: number; costUsd: number | null };
}

type PricedSessions = Pick<Project, 'sessions' | 'allSessions' | 'prices'>;

const paces = new WeakMap<readonly Session[], Pace | null>();

function priceOne(project: PricedSessions, { savedTokens, isEverywhere, replayed }: Savable): number | null {
  const sessions = isEverywhere ? project.allSessions : project.sessions;
  if (!paces.has(sessions)) paces.set(sessions, measurePace(sessions, project.prices));
  const pace = paces.get(sessions);
  if (!pace || replayed?.costUsd === null) return null;
  return replayed
    ? (replayed.costUsd / replayed.sessions) * pace.sessionsPerMonth
    : savedTokens * pace.usdPerTokenMonth;
}

export function priceSaving(project: PricedSessions, parts: readonly Savable[]): Saving {
  const dollars = parts.map((part) => (part.savedTokens === 0 ? 0 : priceOne(project, part)));
  return {
    tokensPerSession: sum(parts.map(({ savedTokens }) => savedTokens)),
    usdPerMonth: dollars.every((usd) => usd !== null) ? sum(dollars) : null,
  };
}
