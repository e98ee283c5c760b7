// Measures what a stretch of text is made of: tables, trees, code, facts about code, steps, or guidance.
import { type Block, type LineRange, listBlocksIn, textIn } from '../../markdown/blocks.js';
import type { Outline } from '../../markdown/outline.js';
import { splitSentences, statesOrder } from '../../markdown/rule-words.js';

export const FORMS = ['tables', 'tree', 'code', 'commands', 'facts', 'prose'] as const;
export type Form = (typeof FORMS)[number];

export interface Shape {
  bytes: number;
  bytesByForm: Record<Form, number>;
  /** The bytes of sentences that tell the reader what to do. */
  guidanceBytes: number;
  steps: number;
  /** It holds source code, as a convention does that shows how. Settings, trees and diagrams are not source. */
  hasSource: boolean;
  /** The bytes of list items that are a name and what it is, like the rows of a table. */
  entryBytes: number;
}

const TREE_LINE = /[├└│┣┗]|^\s*[|`+]--|^\s*[\w.@-]+\/(?:\s|$)/;
const SHELL_FENCE = /^\s*(?:```|~~~)\s*(?:sh|bash|zsh|shell|console|fish|powershell|pwsh|ps1|bat|cmd)\b/i;
const DATA_FENCE =
  /^(?:```+|~~~+)\s*(?:$|(?:json\w*|ya?ml|toml|ini|env|dotenv|xml|te?xt|plain\w*|mermaid|http|csv)\b)/i;
/** A short item that opens with a name in code, or with a link. */
const ENTRY = /^\s*[-*+] +\**(?:`[^`\n]+`|\[[^\]\n]+\]\([^)\n]+\))\** *(?:[:：—–→(（/,-].{0,200})?\s*$/;
/** A passage longer than this is an explanation. */
const LONG_PASSAGE_BYTES = 400;
/** Code that shows a right and a wrong way is a rule. */
const RIGHT_OR_WRONG = /❌|(?:\/\/|#|--) *(?:wrong|bad|avoid|don['’]t|incorrect)\b/i;
const CODE_NAME = /`|\]\(|\b\w+\.[a-z]{1,4}\b|\b[a-z]+[A-Z]\w+|\b[A-Z][a-z]+[A-Z]\w+|\w_\w|\w\/\w|https?:/;
const DEFINITION = /^\s*(?:[-*+]|\d+[.)])?\s*\*\*[^*\n]{1,40}(?:\*\*\s*[:：—–(-]|[:：]\*\*)/;
const ADVICE =
  /^(?:use|prefer|avoid|keep|follow|write|run|make sure|ensure|check|ask|be|no|only|do|treat|put|stop|read|think|verify|let|fix|try|stay|leave|respond|answer|explain|update|load|choose|consult|invoke|if you|when you|before|after)\b|\b(?:you|your|we|should|prefer|decision rule|invariants?|exclusively)\b|^(?:请|不|优先|使用|保持|遵循)|优先|すること|こと$|べき|を使う|使用する|避け|してください|ましょう|하세요|할 것|\b(?:bitte|soll(?:en|te)?|verwenden?|nutzen?|vermeiden?|utilise[zr]|préf[éè]re[zr]?|usa|usar|evit[ae]r?|prefir[ae]|prefiere)\b|использ(?:уй|овать)|избега|предпоч/i;

const countBytes = (text: string): number => Buffer.byteLength(text);

/** Whether a code block holds settings or a diagram, and no source. */
export const isData = (code: string): boolean => DATA_FENCE.test(code.split('\n', 1)[0]?.trim() ?? '');

function findForm(block: Block, text: string): Form {
  if (block.type === 'table') return 'tables';
  if (block.type !== 'code') return CODE_NAME.test(text) || DEFINITION.test(text) ? 'facts' : 'prose';
  const lines = text.split('\n');
  if (lines.filter((line) => TREE_LINE.test(line)).length * 3 > lines.length) return 'tree';
  return SHELL_FENCE.test(text) ? 'commands' : 'code';
}

function measureGuidance(text: string): number {
  const sentences = splitSentences(text);
  const guiding = sentences.filter((sentence) => ADVICE.test(sentence) || statesOrder(sentence));
  const share = guiding.join('').length / Math.max(1, sentences.join('').length);
  // A long passage about code says "must" and "should" of that code, and less of the reader.
  const weight = countBytes(text) > LONG_PASSAGE_BYTES && text.includes('`') ? 0.5 : 1;
  return countBytes(text) * share * weight;
}

export function measureShape({ lines, blocks }: Outline, range: LineRange): Shape {
  const bytesByForm = { tables: 0, tree: 0, code: 0, commands: 0, facts: 0, prose: 0 };
  const shape: Shape = { bytes: 0, bytesByForm, guidanceBytes: 0, steps: 0, hasSource: false, entryBytes: 0 };
  for (const block of listBlocksIn(blocks, range)) {
    const text = textIn(lines, block);
    if (['heading', 'hr', 'def'].includes(block.type) || text.trimStart().startsWith('<!--')) continue;
    shape.bytes += countBytes(text);
    const form = findForm(block, text);
    bytesByForm[form] += countBytes(text);
    shape.hasSource ||= form === 'code' && !isData(text);
    if (block.type === 'list_item' && ENTRY.test(text)) shape.entryBytes += countBytes(text);
    shape.steps += text.match(block.type === 'code' ? /^# ?(?:Step )?\d+[.):]/gm : /^\d+[.)] /g)?.length ?? 0;
    if (block.type !== 'code')
      shape.guidanceBytes += measureGuidance(form === 'tables' ? text.replace(/(?<=\n.*)❌/g, '') : text);
    else if (RIGHT_OR_WRONG.test(text)) shape.guidanceBytes += countBytes(text);
  }
  return shape;
}

export const findMainForm = ({ bytesByForm }: Shape): Form =>
  FORMS.reduce((main, form) => (bytesByForm[form] > bytesByForm[main] ? form : main));
