import { describeMove } from '../moves.js';
import type { AuditRule } from '../rule.js';

/** `trim` makes smaller moves too, but shape says little about a short section, and little is gained. */
const MIN_SAVED_TOKENS = 200;

/** The moves that rest on a section's shape alone. */
export const movable: AuditRule = {
  name: 'movable',
  group: 'move',
  find: (context) =>
    context
      .listMoves()
      .filter(({ replayed, exclusion, savedTokens }) => !replayed && !exclusion && savedTokens >= MIN_SAVED_TOKENS)
      .map((move) => describeMove(move, context)),
};
