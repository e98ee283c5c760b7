import type { Move } from '../../cut/cut.js';
import { describeMove } from '../moves.js';
import type { AuditRule } from '../rule.js';

/** Fetching the text where it was used can cost more than carrying it did. */
const paysOff = ({ replayed }: Move): boolean =>
  replayed !== undefined && replayed.carriedTokens > 0 && (replayed.costUsd ?? 1) > 0;

export const seldomUsed: AuditRule = {
  name: 'seldom-used',
  group: 'move',
  find: (context) =>
    context
      .listMoves()
      .filter(paysOff)
      .map((move) => describeMove(move, context)),
};
