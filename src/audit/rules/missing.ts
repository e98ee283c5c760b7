// The rules about what memory names and the project has lost. Without git's proof, an item shows only when `--rule` asks.

import { join } from 'node:path';
import { findRemovals, type Removal } from '../../project/repository/history.js';
import { tryStat } from '../../system/files.js';
import { listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';
import { formatIsoDay } from '../../system/time.js';
import { joinNames, locateAt } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';
import { findStale, type Stale } from '../stale.js';

const UNPROVEN =
  'Git does not show that it was there when the line was written, so it may be an example, or be named on purpose.';

const listOfKind = (context: AuditContext, kind: Stale['kind']): Stale[] =>
  findStale(context)
    .filter(
      (each) => each.kind === kind && (each.wasIn || (context.wantsUnproven && (kind === 'script' || !each.isInCode))),
    )
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);

const listSpellings = (group: readonly Stale[]): string[] => [...new Set(group.map(({ spelling }) => spelling))];

function describeRemoval(removal: Removal | undefined, { label }: AuditContext): string {
  if (!removal?.commit) return 'It was there when the line was written, and has been deleted or moved since.';
  const change = removal.renamedTo ? `it moved to ${label(removal.renamedTo)}` : 'it deleted';
  return `Git shows ${change} on ${formatIsoDay(removal.commit.at)} (${removal.commit.id}), after the line was written.`;
}

export const missingPath: AuditRule = {
  name: 'missing-path',
  group: 'stale',
  find(context) {
    const { root } = context.readFiles();
    const stale = listOfKind(context, 'path');
    // The outermost folder that went with a file is the cause, however many of its files memory names.
    const findCause = ({ wasIn, spelling }: Stale): string =>
      wasIn ? (listAncestors(join(root, wasIn)).findLast((each) => !tryStat(each)) ?? wasIn) : spelling;
    const asked = stale.flatMap((each) => (each.wasIn ? [join(root, each.wasIn), findCause(each)] : []));
    const removals = findRemovals(root, asked);
    return [...groupBy(stale, findCause)].map(([cause, group]) => {
      const [{ wasIn, spelling }, spellings] = [group[0] as Stale, listSpellings(group)];
      const isOne = group.every((each) => each.wasIn === wasIn);
      const removal = wasIn && describeRemoval(removals.get(isOne ? join(root, wasIn) : cause), context);
      return {
        ...locateAt(group),
        title: `${isOne ? spelling : `${context.label(cause)}/`} does not exist`,
        evidence: isOne ? (removal ?? UNPROVEN) : `Memory names ${joinNames(spellings)}. ${removal}`,
      };
    });
  },
};

export const missingName: AuditRule = {
  name: 'missing-name',
  group: 'stale',
  find: (context) =>
    [...groupBy(listOfKind(context, 'name'), ({ wasIn, spelling }) => wasIn ?? spelling).values()].map((group) => {
      const [{ wasIn, writtenAt = 0 }, names] = [group[0] as Stale, listSpellings(group)];
      const proof = `When the line was written, on ${formatIsoDay(writtenAt)}, ${wasIn} had ${names.length > 1 ? 'them' : 'it'}.`;
      return { ...locateAt(group), title: `No code has ${joinNames(names)}`, evidence: wasIn ? proof : UNPROVEN };
    }),
};

export const missingScript: AuditRule = {
  name: 'missing-script',
  group: 'stale',
  find: (context) =>
    [...groupBy(listOfKind(context, 'script'), ({ spelling }) => spelling)].map(([script, group]) => {
      const wasIn = group.find((each) => each.wasIn)?.wasIn;
      return {
        ...locateAt(group),
        title: `There is no script "${script}"`,
        evidence: wasIn ? `${wasIn} defined it when the line was written, and no package.json does now.` : UNPROVEN,
      };
    }),
};
