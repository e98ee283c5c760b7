// A hard rule never moves: fetched on demand, it would arrive after the mistake.
import { type Block, isWithin, type LineRange, textIn } from './blocks.js';
import type { Section } from './sections.js';

const HARD_RULE = new RegExp(
  [
    "(?<![\\p{L}\\p{N}-])(?:never|always|must|mustn['’]t|shall|do not|don['’]t|forbidden|prohibited|not allowed|mandatory|under no circumstances" +
      '|niemals|immer|jamais|toujours|nunca|siempre|sempre|никогда|всегда|нельзя|обязательно|долж(?:ен|на|но|ны)|запрещ\\p{L}*)(?![\\p{L}\\p{N}-])',
    '必须|必須|禁止|严禁|嚴禁|不要|不得|绝不|絕不|务必|始终|永远|必ず|絶対|(?<![非通異日])常に|はいけ(?:ない|ません)|ないで|ないこと|반드시|절대|항상|금지',
  ].join('|'),
  'iu',
);
const SHOUTED = /\b(?:IMPORTANT|CRITICAL|REQUIRED)\b/;
const RULES_TITLE = /hard rules?|non-negotiable|guardrails|don['’]?ts\b/i;
const ENDS_SENTENCE = /[.!?。！？][*_`"')\]]*\s*$/;

function statesRule(text: string): boolean {
  const prose = text.replace(/(```|~~~)[\s\S]*?(?:\1|$)|`[^`\n]*`|<!--[\s\S]*?(?:-->|$)/g, ' ');
  return HARD_RULE.test(prose) || SHOUTED.test(prose);
}

/** The pieces of a block that can be kept apart: a table's rows, a paragraph's sentences where they end with a line. */
function piecesOf(block: Block, lines: readonly string[]): LineRange[] {
  if (block.type !== 'table' && block.type !== 'paragraph') return [block];
  const pieces: LineRange[] = [];
  for (let start = block.start, at = start; at < block.end; at++) {
    if (block.type === 'paragraph' && at < block.end - 1 && !ENDS_SENTENCE.test(lines[at] ?? '')) continue;
    pieces.push({ start, end: at + 1 });
    start = at + 1;
  }
  return pieces;
}

/** "Never do any of these:" is nothing without what follows it. */
function introducedBy(blocks: readonly Block[], at: number): Block[] {
  const next = blocks[at + 1];
  if (!next || next.type === 'heading' || (blocks[at]?.type === 'list_item' && next.type === 'list_item')) return [];
  const end = blocks.findIndex(
    (block, index) => index > at + 1 && (block.type !== 'list_item' || next.type !== 'list_item'),
  );
  return blocks.slice(at + 1, end < 0 ? undefined : end);
}

/** The whole pieces of a file whose text passes a test, with what each needs in order to make sense. */
function piecesWhere(lines: readonly string[], blocks: readonly Block[], test: (text: string) => boolean): LineRange[] {
  return blocks.flatMap((block, at) => {
    if (block.type === 'code' || block.type === 'heading' || block.type === 'def') return [];
    return piecesOf(block, lines).flatMap((piece) => {
      const text = textIn(lines, piece);
      if (!test(text)) return [];
      // A table whose header states the rule is a table of rules.
      if (block.type === 'table' && piece.start === block.start) return [block];
      return piece.end === block.end && /[:：][*_]*\s*$/.test(text) ? [piece, ...introducedBy(blocks, at)] : [piece];
    });
  });
}

export function hardRulesIn(
  lines: readonly string[],
  blocks: readonly Block[],
  sections: readonly Section[],
): LineRange[] {
  const ruleSections = sections.filter(({ title }) => statesRule(title) || RULES_TITLE.test(title));
  const underRuleTitles = blocks.filter((block) =>
    ruleSections.some((section) => isWithin(block, { start: section.start, end: section.ownEnd })),
  );
  return [...underRuleTitles, ...piecesWhere(lines, blocks, statesRule)].sort((a, b) => a.start - b.start);
}
