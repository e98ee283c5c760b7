import type { PriceList } from '../pricing/look-up.js';
import { findGaps, type Gaps } from './caveats.js';
import type { Session } from './selection.js';
import { type Tally, tallySession } from './tally.js';

/** All that a summary needs of one session. Plain data, so that it can be cached. */
export interface SessionTotals {
  id: string;
  project: string;
  title: string | null;
  clients: string[];
  startedAt: number;
  tallies: Tally[];
  gaps: Gaps;
}

export function totalSession(session: Session, prices: PriceList): SessionTotals {
  const { id, project, title = null, clients } = session.record;
  return {
    id,
    project,
    title,
    clients,
    startedAt: session.startedAt,
    tallies: tallySession(session, prices),
    gaps: findGaps(session),
  };
}
