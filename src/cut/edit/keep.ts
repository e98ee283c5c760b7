// Decides which lines of moved text also stay in the loaded file, as a copy.
import { clipBlocks, type LineRange, listBlocksIn, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn, type Outline } from '../../markdown/outline.js';
import { addContext } from '../../markdown/rule-context.js';
import { statesBan, statesOrder, statesRule } from '../../markdown/rule-words.js';
import { findRules } from '../../markdown/rules.js';

/** `rules` is all that may be a rule. `orders` is only "Never…", "Always…" and "You must…". `bans` is only what forbids. */
export const KEEP_CHOICES = ['rules', 'orders', 'bans', 'nothing'] as const;

const RULE_TESTS = { rules: statesRule, orders: statesOrder, bans: statesBan };

/** A block that `alsoStays` accepts is kept like a rule. */
export function findKeptLines(
  outline: Outline,
  range: LineRange,
  keep: Keep,
  alsoStays: (text: string) => boolean = () => false,
): Kept {
  if (keep === 'nothing') return { lines: [], ruleCount: 0 };
  const { lines } = outline;
  const blocks = clipBlocks(outline.blocks, range);
  const headings = new Set(blocks.filter(({ type }) => type === 'heading').map(({ start }) => start));
  const rules = findRules({ lines, blocks, sections: listBlocksIn(outline.sections, range) }, RULE_TESTS[keep]);
  const others = blocks.filter((block) => block.type !== 'code' && alsoStays(textIn(lines, block)));
  const kept = lineNumbersIn(addContext(lines, blocks, [...rules, ...others]));
  return {
    lines: [...new Set(kept)].sort((a, b) => a - b),
    ruleCount: rules.filter(({ start }) => !headings.has(start)).length,
  };
}
export type Keep = (typeof KEEP_CHOICES)[number];

export interface Kept {
  /** In file order, counted from 0. */
  lines: number[];
  ruleCount: number;
}
