/** What the estimator counts in a text. A tokenizer family is one weight per feature. */
export const FEATURE_NAMES = [
  'word',
  'gluedWord',
  'letter',
  'letterPast4',
  'letterPast8',
  'letterPast12',
  'capitalised',
  'capital',
  'hump',
  'digitRun',
  'digitTriple',
  'digit',
  'markRun',
  'spacedMarkRun',
  'mark',
  'repeatedMark',
  'backtick',
  'joiner',
  'stop',
  'newlineRun',
  'newline',
  'indent',
  'spaceRun',
  'extraSpace',
  'accented',
  'accentedRare',
  'cyrillic',
  'cyrillicRare',
  'greekOrSemitic',
  'indic',
  'han',
  'kana',
  'hangul',
  'wideMark',
  'typographic',
  'boxDrawing',
  'symbol',
  'astral',
  'otherScript',
  'foreignRun',
] as const;

type Feature = (typeof FEATURE_NAMES)[number];
const slot = Object.fromEntries(FEATURE_NAMES.map((name, at) => [name, at])) as Record<Feature, number>;

const ALPHABET = 26;
/** Letter pairs follow the named features: rare pairs are what splits a word into several tokens. */
export const FEATURE_COUNT = FEATURE_NAMES.length + ALPHABET * ALPHABET;

/** Each entry covers the code units below its bound. */
const SCRIPTS: readonly (readonly [number, Feature])[] = [
  [0xc0, 'typographic'],
  [0x100, 'accented'],
  [0x370, 'accentedRare'],
  [0x400, 'greekOrSemitic'],
  [0x410, 'cyrillicRare'],
  [0x450, 'cyrillic'],
  [0x530, 'cyrillicRare'],
  [0x590, 'otherScript'],
  [0x700, 'greekOrSemitic'],
  [0x900, 'otherScript'],
  [0xe80, 'indic'],
  [0x1e00, 'otherScript'],
  [0x2000, 'accentedRare'],
  [0x2070, 'typographic'],
  [0x2190, 'symbol'],
  [0x2194, 'typographic'],
  [0x2500, 'symbol'],
  [0x2580, 'boxDrawing'],
  [0x3000, 'symbol'],
  [0x3040, 'wideMark'],
  [0x3100, 'kana'],
  [0x3400, 'otherScript'],
  [0xa000, 'han'],
  [0xac00, 'otherScript'],
  [0xd800, 'hangul'],
  [0xe000, 'astral'],
  [0xfe00, 'otherScript'],
  [0xff00, 'symbol'],
  [0x10000, 'wideMark'],
];

const [MARK, LOWER, UPPER, DIGIT, BLANK, NEWLINE, FOREIGN, END] = [0, 1, 2, 3, 4, 5, 6, 7];
const ASCII_CLASSES = new Uint8Array(128).fill(DIGIT, 48, 58).fill(UPPER, 65, 91).fill(LOWER, 97, 123);
for (const code of [9, 32]) ASCII_CLASSES[code] = BLANK;
for (const code of [10, 13]) ASCII_CLASSES[code] = NEWLINE;

function classAt(text: string, at: number): number {
  if (at >= text.length) return END;
  const code = text.charCodeAt(at);
  return code < 128 ? (ASCII_CLASSES[code] as number) : FOREIGN;
}

/** Counts the run of one character class that starts at `start`, and returns where the next run starts. */
type RunReader = (text: string, start: number, before: number) => number;

// Shared and cleared for each text: allocating it would cost more than counting a short one.
const counts = new Uint32Array(FEATURE_COUNT);
const PAIRS = FEATURE_NAMES.length - 97 * ALPHABET - 97;

function add(feature: number, amount: number): void {
  counts[feature] = (counts[feature] as number) + amount;
}

const readWord: RunReader = (text, start, before) => {
  let end = start;
  let capitals = 0;
  for (let previous = 0; end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (code >= 65 && code <= 90 && capitals === end - start) capitals++;
    else if (code < 97 || code > 122) break;
    if (previous > 0) (counts[PAIRS + previous * ALPHABET + (code | 32)] as number)++;
    previous = code | 32;
  }
  const length = end - start;
  add(before === 32 ? slot.word : before >= 97 && before <= 122 ? slot.hump : slot.gluedWord, 1);
  add(slot.letter, length);
  if (capitals > 0) add(capitals === 1 ? slot.capitalised : slot.capital, capitals);
  if (length > 4) add(slot.letterPast4, length - 4);
  if (length > 8) add(slot.letterPast8, length - 8);
  if (length > 12) add(slot.letterPast12, length - 12);
  return end;
};

function endOfRun(text: string, start: number, kind: number): number {
  let end = start + 1;
  while (classAt(text, end) === kind) end++;
  return end;
}

const readDigits: RunReader = (text, start) => {
  const end = endOfRun(text, start, DIGIT);
  add(slot.digitRun, 1);
  add(slot.digit, end - start);
  add(slot.digitTriple, Math.ceil((end - start) / 3));
  return end;
};

const readBlanks: RunReader = (text, start, before) => {
  const end = endOfRun(text, start, BLANK);
  if (before === 10) add(slot.indent, 1);
  else if (end - start > 1) add(slot.spaceRun, 1);
  if (end - start > 1) add(slot.extraSpace, end - start - 1);
  return end;
};

const readNewlines: RunReader = (text, start) => {
  const end = endOfRun(text, start, NEWLINE);
  for (let at = start; at < end; at++) if (text.charCodeAt(at) === 10) add(slot.newline, 1);
  add(slot.newlineRun, 1);
  return end;
};

const readMarks: RunReader = (text, start, before) => {
  const end = endOfRun(text, start, MARK);
  add(before === 32 ? slot.spacedMarkRun : slot.markRun, 1);
  for (let at = start, previous = -1; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === previous) add(slot.repeatedMark, 1);
    else if (code === 96) add(slot.backtick, 1);
    else if (code === 45 || code === 47 || code === 95) add(slot.joiner, 1);
    else add(code === 44 || code === 46 ? slot.stop : slot.mark, 1);
    previous = code;
  }
  return end;
};

const readForeign: RunReader = (text, start) => {
  const end = endOfRun(text, start, FOREIGN);
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    let range = 0;
    while (code >= (SCRIPTS[range]?.[0] as number)) range++;
    // The byte-order mark is not text.
    if (code !== 0xfeff) add(slot[SCRIPTS[range]?.[1] as Feature], 1);
  }
  if (text.charCodeAt(start) !== 0xfeff) add(slot.foreignRun, 1);
  return end;
};

/** The result is valid until the next call. */
export function countFeatures(text: string): Uint32Array {
  counts.fill(0);
  for (let at = 0; at < text.length; ) {
    const before = at > 0 ? text.charCodeAt(at - 1) : 0;
    const kind = classAt(text, at);
    if (kind === LOWER || kind === UPPER) at = readWord(text, at, before);
    else if (kind === BLANK) at = readBlanks(text, at, before);
    else if (kind === MARK) at = readMarks(text, at, before);
    else if (kind === NEWLINE) at = readNewlines(text, at, before);
    else at = (kind === DIGIT ? readDigits : readForeign)(text, at, before);
  }
  return counts;
}
