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

const isLower = (code: number): boolean => code >= 97 && code <= 122;
const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Reads one run of a character class, counts it, and returns where the next run starts. */
type RunReader = (text: string, start: number, counts: Uint32Array) => number;

function add(counts: Uint32Array, feature: number, amount: number): void {
  if (amount > 0) counts[feature] = (counts[feature] as number) + amount;
}

const readWord: RunReader = (text, start, counts) => {
  let end = start;
  while (isUpper(text.charCodeAt(end))) end++;
  const capitals = end - start;
  while (isLower(text.charCodeAt(end))) end++;
  for (let at = start + 1; at < end; at++) {
    const pair = ((text.charCodeAt(at - 1) | 32) - 97) * ALPHABET + (text.charCodeAt(at) | 32) - 97;
    add(counts, FEATURE_NAMES.length + pair, 1);
  }
  const before = text.charCodeAt(start - 1);
  const length = end - start;
  add(counts, isLower(before) ? slot.hump : before === 32 ? slot.word : slot.gluedWord, 1);
  add(counts, capitals === 1 ? slot.capitalised : slot.capital, capitals);
  add(counts, slot.letter, length);
  add(counts, slot.letterPast4, length - 4);
  add(counts, slot.letterPast8, length - 8);
  add(counts, slot.letterPast12, length - 12);
  return end;
};

const readDigits: RunReader = (text, start, counts) => {
  let end = start;
  while (isDigit(text.charCodeAt(end))) end++;
  add(counts, slot.digitRun, 1);
  add(counts, slot.digit, end - start);
  add(counts, slot.digitTriple, Math.ceil((end - start) / 3));
  return end;
};

const readBlanks: RunReader = (text, start, counts) => {
  let end = start;
  while (text.charCodeAt(end) === 32 || text.charCodeAt(end) === 9) end++;
  if (text.charCodeAt(start - 1) === 10) add(counts, slot.indent, 1);
  else if (end - start > 1) add(counts, slot.spaceRun, 1);
  add(counts, slot.extraSpace, end - start - 1);
  return end;
};

const readNewlines: RunReader = (text, start, counts) => {
  let end = start;
  for (let code = text.charCodeAt(end); code === 10 || code === 13; code = text.charCodeAt(++end)) {
    if (code === 10) add(counts, slot.newline, 1);
  }
  add(counts, slot.newlineRun, 1);
  return end;
};

const readMarks: RunReader = (text, start, counts) => {
  add(counts, text.charCodeAt(start - 1) === 32 ? slot.spacedMarkRun : slot.markRun, 1);
  let end = start;
  do {
    const code = text.charCodeAt(end);
    if (code === text.charCodeAt(end - 1)) add(counts, slot.repeatedMark, 1);
    else if (code === 96) add(counts, slot.backtick, 1);
    else if (code === 45 || code === 47 || code === 95) add(counts, slot.joiner, 1);
    else add(counts, code === 44 || code === 46 ? slot.stop : slot.mark, 1);
    end++;
  } while (end < text.length && readerFor(text.charCodeAt(end)) === readMarks);
  return end;
};

const readForeign: RunReader = (text, start, counts) => {
  let end = start;
  for (let code = text.charCodeAt(end); code > 127; code = text.charCodeAt(++end)) {
    let range = 0;
    while (code >= (SCRIPTS[range]?.[0] as number)) range++;
    // The byte-order mark is not text.
    if (code !== 0xfeff) add(counts, slot[SCRIPTS[range]?.[1] as Feature], 1);
  }
  if (text.charCodeAt(start) !== 0xfeff) add(counts, slot.foreignRun, 1);
  return end;
};

function readerFor(code: number): RunReader {
  if (isLower(code) || isUpper(code)) return readWord;
  if (code === 32 || code === 9) return readBlanks;
  if (code === 10 || code === 13) return readNewlines;
  if (isDigit(code)) return readDigits;
  return code > 127 ? readForeign : readMarks;
}

export function countFeatures(text: string): Uint32Array {
  const counts = new Uint32Array(FEATURE_COUNT);
  for (let at = 0; at < text.length; ) at = readerFor(text.charCodeAt(at))(text, at, counts);
  return counts;
}
