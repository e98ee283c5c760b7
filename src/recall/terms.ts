// The words of a question, and how to count them in a text. Only they are ever looked for, so no index is needed.
import { stem } from 'porter2';
import { deu, eng, fra, ita, nld, por, rus, spa } from 'stopword';
import { memoize } from '../system/memoize.js';

/** These scripts put no space between words, or join endings to them. They are matched two characters at a time. */
const JOINED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const JOINED_RUN = new RegExp(`[${JOINED}]+`, 'gu');
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const ISO_DATE = /\b\d{4}-(0[1-9]|1[0-2])-0?(\d\d?)(?!\d)/g;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const STOP_WORDS = [[...eng, 'when', 'why', 'does', 'not', 's'], deu, fra, spa, por, ita, nld, rus].map(
  (words) => new Set(words),
);
/** An English word is cut to its stem, and any other to this many letters. */
const OTHER_LETTERS = 5;

export const normalize = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(ISO_DATE, (date, month: string, day: string) => `${date} ${MONTHS[Number(month) - 1]} ${day}`);

export interface Terms {
  count: number;
  /** How often a normalized text has each term, by the term's number. `undefined` if it has none. */
  countIn(normal: string): number[] | undefined;
}

export function readTerms(question: string): Terms {
  const text = normalize(question);
  const words = text.replace(JOINED_RUN, ' ').match(WORD) ?? [];
  // A stop word of one language is a real word in another, so only the list that fits best is used.
  const countStops = (list: ReadonlySet<string>): number => words.filter((word) => list.has(word)).length;
  const stops = STOP_WORDS.reduce((best, list) => (countStops(list) > countStops(best) + 1 ? list : best));
  const isEnglish = stops === STOP_WORDS[0];
  const shorten = memoize((word: string) =>
    /\d/.test(word) ? word : isEnglish && /^[a-z]+$/.test(word) ? stem(word) : word.slice(0, OTHER_LETTERS),
  );
  const stems = [...new Set(words.filter((word) => !stops.has(word) || MONTHS.includes(word)).map(shorten))];
  const pairs = (text.match(JOINED_RUN) ?? []).flatMap((run) => {
    const letters = [...run];
    return letters.length === 1 ? run : letters.slice(1).map((letter, at) => letters[at] + letter);
  });
  const terms = [...stems, ...new Set(pairs)];
  // A stem's last letter may differ from the word's: "happi" stands for "happy".
  const starts = stems.map((each) => (each.length > 2 ? each.replace(/[ie]$/, '') : each));
  const wordPattern = new RegExp(
    `(?<![a-z\\d\\u00c0-\\u052f])(?:${starts.join('|')})[^\\s\\p{P}\\p{S}${JOINED}]*`,
    'gu',
  );
  return {
    count: terms.length,
    countIn(normal) {
      let counts: number[] | undefined;
      const add = (term: number): void => {
        counts ??= terms.map(() => 0);
        counts[term] = (counts[term] as number) + 1;
      };
      for (const word of (stems.length > 0 && normal.match(wordPattern)) || []) {
        const term = stems.indexOf(shorten(word));
        if (term >= 0) add(term);
      }
      for (let term = stems.length; term < terms.length; term++) {
        const pair = terms[term] as string;
        for (let at = normal.indexOf(pair); at >= 0; at = normal.indexOf(pair, at + 1)) add(term);
      }
      return counts;
    },
  };
}
