// Decides which lines of moved text also stay in the loaded file, as a copy.
import { clipBlocks, type LineRange, listBlocksIn, textIn } from '../../markdown/blocks.js';
import { findHardRules, findRulesIn } from '../../markdown/hard-rules.js';
import { lineNumbersIn, type Outline } from '../../markdown/outline.js';
import { addContext } from '../../markdown/rule-context.js';
import { givesBan, givesOrder, isRulesTitle } from '../../markdown/rule-words.js';

/**
 * `rules` is all that may be a rule. `orders` is only direct orders, such as "Never…" and "You must…".
 * `bans` is only orders against a harmful act, such as a push or a deletion.
 */
export const KEEP_CHOICES = ['rules', 'orders', 'bans', 'nothing'] as const;
export type Keep = (typeof KEEP_CHOICES)[number];

export interface Kept {
  /** In file order, counted from 0. */
  lines: number[];
  ruleCount: number;
}

/** A block that `mustStay` accepts is kept like a rule. */
export function findKeptLines(
  outline: Outline,
  range: LineRange,
  keep: Keep,
  mustStay: (text: string) => boolean = () => false,
): Kept {
  if (keep === 'nothing') return { lines: [], ruleCount: 0 };
  const { lines } = outline;
  const blocks = clipBlocks(outline.blocks, range);
  const headings = new Set(blocks.filter(({ type }) => type === 'heading').map(({ start }) => start));
  const sections = listBlocksIn(outline.sections, range);
  const isTitledAsRules = sections.some(({ title }) => isRulesTitle(title) && givesOrder(title));
  const rules =
    keep === 'rules' || isTitledAsRules
      ? findHardRules({ lines, blocks, sections })
      : blocks.flatMap((block) => findRulesIn(block, lines, keep === 'bans' ? givesBan : givesOrder));
  const others = blocks.filter((block) => block.type !== 'code' && mustStay(textIn(lines, block)));
  const kept = lineNumbersIn(addContext(lines, blocks, [...rules, ...others]));
  return {
    lines: [...new Set(kept)].sort((a, b) => a - b),
    ruleCount: rules.filter(({ start }) => !headings.has(start)).length,
  };
}
