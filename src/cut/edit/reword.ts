// Checks new words that a plan puts in the place of old ones. A plan is outside input.

import { overlaps, splitLines, textIn } from '../../markdown/blocks.js';
import { MemtollError } from '../../system/errors.js';
import { MASK } from '../../system/secrets.js';
import type { Mask } from '../diff.js';
import { type EditableProject, resolveSpelling } from '../editable-project.js';
import type { PlanMove, RewriteMove } from '../plan/schema.js';
import { FENCE, type Part, type Passage } from '../select.js';
import { listLiveImports } from './imports.js';
import type { OpenFile } from './source.js';

const countFences = (text: string): number => splitLines(text).filter((line) => FENCE.test(line)).length;
const countOpenComments = (text: string): number => text.split('<!--').length - text.split('-->').length;

export function reword({ where }: EditableProject, file: OpenFile, part: Part, { text }: RewriteMove): Passage {
  const { outline, source, managed } = file;
  const original = textIn(outline.lines, part);
  const refuse = (reason: string): never => {
    throw new MemtollError(`The rewrite of lines ${part.start + 1}-${part.end} ${reason}.`);
  };
  if (managed.some((range) => overlaps(range, part)))
    refuse('reaches into generated text, which is never cut. Leave it');
  if (text.includes(MASK) && !original.includes(MASK))
    refuse(`holds ${MASK}. Leave the line with that secret as it is`);
  if (/(?![\t\r\n])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u.test(text))
    refuse('holds a control character, which a preview cannot show. Take it out');
  if (countFences(text) % 2 !== countFences(original) % 2 || countOpenComments(text) !== countOpenComments(original))
    refuse('would leave a code block or a comment open. Rewrite all of that block');
  // An import would send a file to the model without anyone having read it. A fence can hide or reveal one.
  const listImports = (whole: string): string[] =>
    listLiveImports(whole, source.path, where.home).map(({ target }) => target);
  const whole = outline.lines.toSpliced(part.start, part.end - part.start, `${text}\n`).join('');
  const known = text.includes('@') ? listImports(file.text) : [];
  const added = text.includes('@') && listImports(whole).find((target) => !known.includes(target));
  if (added) refuse(`would import ${added}. Put that path in backticks`);
  return { ...part, parts: [part], kept: [], text: text.replace(/^(?:\r?\n)+|\s+$/g, '') || undefined };
}

/** The brief hid the secret, so new words for its line would drop it. */
export function findSecretRewrite(project: EditableProject, move: PlanMove, mask: Mask): string | undefined {
  const path = resolveSpelling(project, move.file);
  if (move.to !== 'rewrite' || !project.sources.has(path)) return undefined;
  const original = textIn(project.open(path).outline.lines, { start: move.lines[0] - 1, end: move.lines[1] });
  return mask(original) === original
    ? undefined
    : `Lines ${move.lines.join('-')} of ${move.file} hold a secret, and are never rewritten. Leave that line out of the move.`;
}
