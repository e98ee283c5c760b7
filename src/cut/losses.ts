// What a cut loses: rules that no longer load, and commands, paths, numbers and links that are nowhere afterwards.
import { eng } from 'stopword';
import { type LineRange, listBlocksIn, textIn } from '../markdown/blocks.js';
import { lineNumbersIn, listProseLines, type Outline } from '../markdown/outline.js';
import { flattenProse, splitSentences, statesBan, statesRule } from '../markdown/rule-words.js';
import { findRules, type Rule, readRemark } from '../markdown/rules.js';
import { memoize } from '../system/memoize.js';
import { splitCommands } from './judge/mentions.js';
import { findMustStay } from './must-stay.js';

export interface Loss {
  path: string;
  /** Counted from 1. */
  line: number;
  kind: 'ban' | 'rule' | 'fact';
  text: string;
}

interface Statement extends Pick<Loss, 'line' | 'text'> {
  isBan: boolean;
}

/** A reworded rule still loads if one sentence has this share of its words. */
const KEPT_SHARES = { ban: 0.8, rule: 0.5 };
const STEM_LETTERS = 5;
const FILLERS = new Set([...eng, 'not', "don't", 'no', 'always', 'avoid', 'ever', 'please', 'really', 'important']);
/** What follows one of these gives the reason for a rule, and may be dropped. */
const REASON = / [—–-] |; | \(|,? (?:because|since|as it|so that|otherwise) /g;
const WAY_OUT = /\b(?:unless|except)\b/i;
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

const listStems = (text: string): string[] =>
  [...segmenter.segment(text.toLowerCase().replaceAll('’', "'"))].flatMap(({ segment, isWordLike }) =>
    isWordLike && !FILLERS.has(segment) ? segment.replace(/(?:ing|e[ds]?|s)$/, '').slice(0, STEM_LETTERS) : [],
  );

function dropReason(sentence: string): string {
  const breaks = [...sentence.matchAll(REASON)].map(({ index }) => index);
  const end = breaks.find((at) => statesRule(sentence.slice(0, at)) && !statesRule(sentence.slice(at)));
  return WAY_OUT.test(sentence) ? sentence : sentence.slice(0, end);
}

/** The sentences of the given rules that bind. */
function listStatements({ lines, blocks }: Outline, rules: readonly Rule[], isBan: boolean): Statement[] {
  const code = new Set(lineNumbersIn(blocks.filter(({ type }) => type === 'code')));
  return rules.flatMap((rule) => {
    const own = lineNumbersIn([rule]);
    const nested = listBlocksIn(blocks, rule).flatMap(({ codeLines = [] }) => codeLines);
    const remarks = [...own.filter((at) => code.has(at)), ...nested].map((at) => readRemark(lines[at] ?? ''));
    const prose = code.has(rule.start) ? '' : textIn(lines, rule);
    const isRow = prose.startsWith('|');
    const binds = (sentence: string, at: number): boolean =>
      (rule.isIntroduced && (at === 0 || isRow)) || (isBan ? statesBan : statesRule)(sentence);
    const sentences = [
      ...splitSentences(prose, String).filter(binds),
      ...remarks.filter(statesBan).map((remark) => remark.trim()),
    ];
    const findLine = (text: string): number =>
      own.find((at) => flattenProse(lines[at] ?? '', String).includes(text.slice(0, 20))) ?? rule.start;
    return sentences.filter((text) => /\p{L}/u.test(text)).map((text) => ({ line: findLine(text) + 1, text, isBan }));
  });
}

/** Each sentence that forbids, without the reason that follows it. */
export const quoteBans = (outline: Outline): Pick<Loss, 'line' | 'text'>[] =>
  listBans(outline).map(({ line, text }) => ({ line, text: dropReason(text) }));

const listBans = (outline: Outline): Statement[] => listStatements(outline, findRules(outline, statesBan), true);

/** `loaded` is all that loads at launch afterwards. */
export function createRuleCheck(loaded: readonly Outline[]): (path: string, before: Outline) => Loss[] {
  const bans = loaded.flatMap(listBans).map(({ text }) => text);
  const sentences = loaded.flatMap(({ lines, blocks }) =>
    blocks.flatMap((block) => splitSentences(textIn(lines, block), String)),
  );
  const [exactBans, exact] = [new Set(bans), new Set([...sentences, ...bans])];
  const readStems = memoize((text: string) => new Set(listStems(text)));
  const stillLoads = ({ text, isBan }: Statement): boolean => {
    if ((isBan ? exactBans : exact).has(text)) return true;
    const core = dropReason(text);
    const [stems, spans] = [[...readStems(core)], isBan ? (core.match(/`[^`]+`/g) ?? []) : []];
    return (isBan ? bans : sentences).some(
      (other) =>
        spans.every((span) => other.includes(span)) &&
        (!isBan || WAY_OUT.test(other) === WAY_OUT.test(text)) &&
        stems.filter((stem) => readStems(other).has(stem)).length >=
          Math.max(1, stems.length * KEPT_SHARES[isBan ? 'ban' : 'rule']),
    );
  };
  return (path, before) => {
    const own = listBans(before);
    const banned = new Set(own.map(({ text }) => text));
    const others = listStatements(before, findMustStay(before), false).filter(({ text }) => !banned.has(text));
    return [...own, ...others]
      .filter((statement) => !stillLoads(statement))
      .map(({ line, text, isBan }) => ({ path, line, kind: isBan ? 'ban' : 'rule', text }));
  };
}

/** A code span, an address, a link's target, a path, a file's name or a number. */
const FACT =
  /`([^`\n]+)`|\bhttps?:\/\/[^\s<>)"'`]*[\w/]|(?<=\]\()[^\s)#][^\s)]*|(?<![\w@/.-])(?:[.~]*\/)?[\w.@-]+(?:\/[\w.@[\]-]*)+(?<=\/|\.\w+)|\b[\w-]{2,}\.[a-z]{2,5}\b|(?<![\w.])\d+(?:[.,:]\d+)*/g;
const NUMBERING = /^[\s>#/*]*(?:\p{L}+ )?\d+(?:\.\d+)*(?:[.):]|(?<=\.\d+))\s|\]\(#[^)]*\)/gu;

/** The facts in `ranges` that `remaining` lacks. */
export function listLostFacts(path: string, outline: Outline, ranges: readonly LineRange[], remaining: string): Loss[] {
  const prose = new Set(listProseLines(outline).map(({ at }) => at));
  const numbers = new Set(remaining.replace(new RegExp(NUMBERING, 'gmu'), ' ').match(/\d+(?:[.,:]\d+)*/g));
  const found = new Map<string, Loss>();
  for (const at of lineNumbersIn(ranges)) {
    const line = (outline.lines[at] ?? '').replace(NUMBERING, ' ');
    const commands = prose.has(at) ? [] : splitCommands(line);
    const facts = commands.length > 0 ? commands : [...line.matchAll(FACT)].map(([whole, span]) => span ?? whole);
    for (const text of facts)
      if (!found.has(text) && !(/^[\d.,:]+$/.test(text) ? numbers.has(text) : remaining.includes(text)))
        found.set(text, { path, line: at + 1, kind: 'fact', text });
  }
  return [...found.values()];
}
