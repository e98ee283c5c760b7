import { findRepeats, quoteRepeat, type Repeat } from '../../cut/repeats.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { locateAt, type Problem } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';
import { isShipped } from '../shipped.js';

/** Shorter passages repeat by chance. */
const MIN_CHARACTERS = 80;
/** A checklist or a list of commands repeats a few lines on purpose, as does a file that only loads for one task. */
const MIN_CHARACTERS_ON_PURPOSE = 400;

function isWorthRemoving(repeat: Repeat): boolean {
  const { file, original, hasParagraph } = repeat;
  const mayBeOnPurpose = file.loads !== 'launch' || (file === original.file && !hasParagraph);
  return quoteRepeat(repeat).trim().length >= (mayBeOnPurpose ? MIN_CHARACTERS_ON_PURPOSE : MIN_CHARACTERS);
}

/** Other projects read the user's own file, and other people read the project's, so neither copy is always spare. */
function advise({ file, original }: Repeat): string {
  if (file.scope === 'project' && original.file.scope === 'user')
    return 'Delete this copy only if no one else uses it, or your own only if no other project needs it.';
  if (file.scope === 'project' && original.file.scope === 'local') return 'Delete that copy, which only you have.';
  return 'Delete the repeat.';
}

function describe(repeats: readonly Repeat[], { model, label }: AuditContext): Problem {
  const first = repeats[0] as Repeat;
  const { file, block } = first.original;
  const countTokens = (some: readonly Repeat[]): number =>
    sum(some.map((each) => tokensOfText(quoteRepeat(each), model)));
  const source = file === first.file ? `line ${block.start + 1}` : `${label(file.path)}:${block.start + 1}`;
  return {
    ...locateAt(repeats.map((each) => ({ path: each.file.path, line: each.start + 1 }))),
    lines: [first.start + 1, first.end],
    title: repeats.length > 1 ? `${plural(repeats.length, 'passage')} load twice` : 'This passage loads twice',
    evidence: `${formatEstimate(countTokens(repeats))} tokens repeat what loads at launch from ${source}${repeats.length > 1 ? ' onwards' : ''}. ${advise(first)}`,
    savedTokens: countTokens(repeats.filter((each) => each.file.loads === 'launch')),
  };
}

export const duplicate: AuditRule = {
  name: 'duplicate',
  group: 'fix',
  find(context) {
    const repeats = findRepeats(context.loaded).filter(
      (repeat) => isWorthRemoving(repeat) && !isShipped(repeat.file.path, context.tree.project),
    );
    // One file that copies another is one cause, and so is one passage that many files copy.
    const copies = groupBy(repeats, ({ file, original }) => `${file.path}\0${original.file.path}`);
    const causes = groupBy([...copies.values()], ([first]) => first?.original);
    return [...causes.values()].map((cause) => describe(cause.flat(), context));
  },
};
