// What a rule needs around it to keep its sense. When in doubt, more is kept.
import { groupBy } from '../system/statistics.js';
import { type Block, type LineRange, textIn } from './blocks.js';
import { flattenProse, matchWords } from './rule-words.js';
import { TABLE_HEADER_LINES } from './rules.js';

const ENDS_IN_COLON = /[:：]$/;
/** A line in bold that serves as a heading. */
const LABEL = /^\s*(\*\*|__)[^\n]+\1[:：]?\s*$/;
const CONDITION = /^(?:on|in|if|when|while|for|during|before|after)\b|\bonly\b/i;
const POINTS_BACK = new RegExp(
  `${matchWords('it|its|this|that|these|those|them|they|there|such|above|also|so|then|otherwise|instead|dies\\p{L}*|cela|esto|isso|это\\p{L}*')}|上述|以上|上記|这|此|これ|その`,
  'iu',
);
const POINTS_AHEAD =
  /\b(?:following|follows|below|these|this)\b|以下|如下|下記|次の|다음|следующ|folgend|suivant|siguiente/i;
/** How a sentence opens that limits the one before. */
const EXCEPTION =
  /^[^\p{L}]*(?:(?:the )?(?:only |one |sole )?except|unless|however|but\b|otherwise|instead|only (?:if|when)|(?:this|that|it) (?:does not|doesn|only |applies|is (?:fine|ok|allowed))|ausnahme|außer|sauf|excep|exce[çt]|кроме|исключени|例外|除非|但|ただし|단,|예외)/iu;

/** A block, or all the items of one list. */
type Unit = Block[];

const isList = (unit: Unit | undefined): boolean => unit?.[0]?.type === 'list_item';
const isType = (unit: Unit | undefined, ...types: string[]): boolean => types.includes(unit?.[0]?.type ?? '');

function findHeadingsAbove(units: readonly Unit[]): Block[][] {
  let open: Block[] = [];
  return units.map(([block]) => {
    if (block?.type === 'heading') open = [...open.filter(({ depth = 0 }) => depth < (block.depth ?? 0)), block];
    return open;
  });
}

const measureIndent = (line: string = ''): number => line.search(/[^\s│├└─┣┗|`+-]|$/);

/** The fences around a line of code, with the folders above it in a tree, or else with the lines that it is written beside. */
function findCodeContext(lines: readonly string[], block: Block, at: number): LineRange[] {
  const fences = /^\s*(?:```|~~~)/.test(lines[block.start] ?? '') ? [block.start, block.end - 1] : [];
  const kept = [...fences, at];
  if (/[├└┣┗]/.test(textIn(lines, block))) {
    for (let above = at - 1; above > block.start; above--)
      if (
        /[\p{L}\p{N}]/u.test(lines[above] ?? '') &&
        measureIndent(lines[above]) < measureIndent(lines[kept.at(-1) as number])
      )
        kept.push(above);
  } else {
    for (const step of [-1, 1])
      for (let next = at + step; next >= block.start && next < block.end && lines[next]?.trim(); next += step)
        kept.push(next);
  }
  return kept.map((start) => ({ start, end: start + 1 }));
}

/** `rules` lie within `blocks`. Returns them with their headings, lead-ins, steps, exceptions and code. */
export function addContext(
  lines: readonly string[],
  blocks: readonly Block[],
  rules: readonly LineRange[],
): LineRange[] {
  const units = [...groupBy(blocks, (block) => block.listStart ?? block.start).values()];
  const headingsAbove = findHeadingsAbove(units);
  const readProse = (block: Block | undefined): string => (block ? flattenProse(textIn(lines, block)) : '');
  const isLabel = (unit: Unit | undefined): boolean =>
    isType(unit, 'paragraph') && LABEL.test(textIn(lines, unit?.[0] as Block));
  const isLeadIn = (unit: Unit | undefined): boolean => isLabel(unit) || ENDS_IN_COLON.test(readProse(unit?.at(-1)));
  const ruleAt = new Map(rules.map((rule) => [rule.start, rule]));
  const kept = new Set<LineRange>();
  const keep = (ranges: readonly LineRange[] = []): void => {
    for (const range of ranges) kept.add(range);
  };

  /** Keeps what leads up to a unit, as far back as each piece depends on the one before. */
  const keepLeadUp = (from: number, pointsBack: boolean): void => {
    for (let at = from, needsMore = pointsBack; at > 0 && !isType(units[at - 1], 'heading', 'hr'); at--) {
      const previous = units[at - 1] as Unit;
      const introducesIt = isType(previous, 'paragraph', 'blockquote') && !isType(units[at], 'paragraph', 'blockquote');
      if (!needsMore && !introducesIt && !isLeadIn(previous)) return;
      if (previous.every((block) => kept.has(block))) return;
      keep(previous);
      needsMore = false;
    }
  };

  /** Keeps what a rule introduces, and the exceptions that follow it. */
  const keepFollowUp = (from: number, last: Block | undefined): void => {
    let pointsAhead = last !== undefined && (isLeadIn([last]) || POINTS_AHEAD.test(readProse(last)));
    for (let at = from + 1; at < units.length && !isType(units[at], 'heading', 'hr'); at++) {
      const next = units[at] as Unit;
      const isIntroduced = isType(next, 'code')
        ? last !== undefined
        : pointsAhead && (isLeadIn(units[at - 1]) || !isType(next, 'paragraph'));
      if (!isIntroduced && !EXCEPTION.test(readProse(next[0]))) return;
      keep(next);
      pointsAhead = isLeadIn(next);
    }
  };

  let scope: number | undefined;
  for (const [at, unit] of units.entries()) {
    const first = unit[0] as Block;
    if (first.type === 'heading') scope = undefined;
    const starts =
      first.type === 'table' || first.type === 'code'
        ? lines.slice(first.start, first.end).map((_, row) => first.start + row)
        : unit.map(({ start }) => start);
    const own = starts.flatMap((start) => ruleAt.get(start) ?? []);
    if (own.length > 0) {
      keep([...own, ...(headingsAbove[at] ?? [])]);
      if (first.type === 'table') keep([{ start: first.start, end: first.start + TABLE_HEADER_LINES }]);
      if (first.type === 'code') keep(own.flatMap(({ start }) => findCodeContext(lines, first, start)));
      // A procedure with a step missing would be followed wrongly.
      const isNumbered = /^\s*\d/.test(lines[first.start] ?? '');
      // A list that is announced as "all of these" must stay whole too.
      const isAnnounced = isLeadIn(units[at - 1]) && POINTS_AHEAD.test(readProse(units[at - 1]?.at(-1)));
      if (isList(unit) && (isNumbered || isAnnounced)) keep(unit);
      for (const [place, item] of unit.entries()) {
        const [before, after] = [unit[place - 1], unit[place + 1]];
        if (!ruleAt.has(item.start)) continue;
        if (before && POINTS_BACK.test(readProse(item).split(' ', 6).join(' '))) keep([before]);
        if (after && (EXCEPTION.test(readProse(after)) || isLeadIn([item]))) keep([after]);
      }
      if (scope !== undefined)
        keep([...(units[scope] ?? []), ...(isType(units[scope + 1], 'code') ? (units[scope + 1] as Unit) : [])]);
      if (first.type !== 'heading') {
        // In "Never run these:", the pronoun points ahead.
        const opening = (readProse(first).split(/[.。] /, 1)[0] as string).replace(/\b(?:this|these)\b[^:]*:$/i, '');
        keepLeadUp(at, !isList(unit) && (POINTS_BACK.test(opening) || EXCEPTION.test(opening)));
        keepFollowUp(at, ruleAt.has(unit.at(-1)?.start ?? -1) ? unit.at(-1) : undefined);
      }
    }
    if (isLabel(unit) || (first.type === 'paragraph' && isLeadIn(unit) && CONDITION.test(readProse(first)))) scope = at;
  }
  return [...kept];
}
