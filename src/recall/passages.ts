// Cuts a note into the passages that a search ranks. It goes line by line, since parsing Markdown would take most of the time.
import type { FileText } from '../claude/transcript/row.js';
import type { LineRange } from '../markdown/blocks.js';

const PASSAGE_CHARACTERS = 400;
/** A longer line is cut between its sentences. */
const LONG_LINE = /[\s\S]{1,1500}$|[\s\S]{200,1500}[.!?。！？]\s*|[\s\S]{1,1500}\s|[\s\S]{1,1500}/gu;
const LONG_LINE_CHARACTERS = 4000;
const HEADING = /^(#{1,6})\s+(.*?)(?:<a .*|[\s#]*)$/;
const RULE = /^[-*_\s]+$/;

export interface Heading {
  /** Its own title last, after those of the sections around it. */
  titles: string[];
  /** Counted from 0. */
  line: number;
}

export interface Passage extends LineRange {
  path: string;
  heading: Heading;
  text: string;
}

export function splitPassages({ path, text }: FileText): Passage[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  const passages: Passage[] = [];
  let open: { depth: number; title: string }[] = [];
  let heading: Heading = { titles: [], line: 0 };
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    const [, level, title = ''] = (!fence && line.length < PASSAGE_CHARACTERS && HEADING.exec(line)) || [];
    const last = passages.at(-1);
    if (level) {
      open = [...open.filter(({ depth }) => depth < level.length), { depth: level.length, title }];
      heading = { titles: open.map((each) => each.title), line: at };
    } else if (line.trim() === '') continue;
    else if (last?.end === at && last.text.length + line.length <= PASSAGE_CHARACTERS)
      Object.assign(last, { end: at + 1, text: `${last.text}\n${line}` });
    else
      for (const piece of line.length > LONG_LINE_CHARACTERS ? (line.match(LONG_LINE) ?? []) : [line])
        passages.push({ path, heading, start: at, end: at + 1, text: piece });
  }
  return passages.filter((passage) => !RULE.test(passage.text));
}
