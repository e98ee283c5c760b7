// Finds the rules in a file, wherever they stand: in prose, a table's row, a comment in code, or under a forbidding title.
import { type Block, type LineRange, listBlocksIn, textIn } from './blocks.js';
import { lineNumbersIn, type Outline } from './outline.js';
import { flattenProse, isRulesTitle, statesBan } from './rule-words.js';

export const TABLE_HEADER_LINES = 2;
const PLAIN_FENCE = /^\s*(?:```+|~~~+)\s*(?:text|txt|md|markdown|plain\w*)?\s*$/;
const REMARK = /(?:^\s*\*|(?:^|\s)(?:#|\/\/|\/\*|--|←|<-|<!--))\s*(.*)/;

export interface Rule extends LineRange {
  /** It is an item or a table under a title or a lead-in such as "Never:", and so a rule whatever its own words are. */
  isIntroduced?: boolean;
}

/** The words for people in a line of code. A cross there only labels an example. */
export const readRemark = (line: string, isPlain: boolean = true): string =>
  (REMARK.exec(line)?.[1] ?? (isPlain ? line : '')).replaceAll('❌', '');

const asRange = (at: number): LineRange => ({ start: at, end: at + 1 });

function findRulesIn(block: Block, lines: readonly string[], states: (text: string) => boolean): LineRange[] {
  const holdsBan = (at: number): boolean =>
    statesBan(readRemark(lines[at] ?? '', PLAIN_FENCE.test(lines[block.start] ?? '')));
  if (block.type === 'code') return lineNumbersIn([block]).filter(holdsBan).map(asRange);
  if (['heading', 'def', 'hr'].includes(block.type)) return [];
  if (!states(textIn(lines, block))) return block.codeLines?.some(holdsBan) ? [block] : [];
  if (block.type !== 'table' || states(lines[block.start] ?? '')) return [block];
  // Below the header, a cross or a warning sign only marks a cell.
  return lineNumbersIn([block])
    .filter((at) => states((lines[at] ?? '').replace(/[❌⚠]/gu, '')))
    .map(asRange);
}

/** `states` is `statesBan`, `statesOrder` or `statesRule`. */
export function findRules({ lines, blocks, sections }: Outline, states: (text: string) => boolean): Rule[] {
  const listUnder = (readTitle: (title: string) => string): Set<Block> =>
    new Set(
      sections.flatMap((section) =>
        isRulesTitle(readTitle(section.title), states) ? listBlocksIn(blocks, section) : [],
      ),
    );
  const titled = listUnder(String);
  // "Dates (never shift them)" is a rule of its own, and "Never do this" leads into a list.
  const listed = listUnder((title) => title.replace(/[(（].*/, ''));
  const introducesBans = (block: Block | undefined): boolean =>
    block?.type === 'paragraph' &&
    statesBan(/[^.!,;—–]*[:：]$/.exec(flattenProse(textIn(lines, block)).slice(-200))?.[0] ?? '');
  let isBanList = false;
  return blocks.flatMap((block, at): Rule[] => {
    if (block.listStart === undefined || block.listStart === block.start)
      isBanList = block.type === 'list_item' && introducesBans(blocks[at - 1]);
    const isIntroduced = isBanList || (listed.has(block) && ['list_item', 'table'].includes(block.type));
    return titled.has(block) || isBanList ? [{ ...block, isIntroduced }] : findRulesIn(block, lines, states);
  });
}
