// Pointers in the languages that memory files are most often written in, besides English.

export interface Language {
  /** Letters or words that are common in it, and rare in code and in English. */
  signs: RegExp;
  comma: string;
  /** `what` may be empty, since the heading above the pointer names the subject. */
  point(what: string): string;
}

export const inBrackets = (what: string): string => what && ` (${what})`;
const LANGUAGES: Language[] = [
  {
    signs: /[ぁ-ん]/g,
    comma: '、',
    point: (what) => `詳細${what && `（${what}）`}は \`{path}\` を参照。関連する作業の前に読むこと。`,
  },
  {
    signs: /[가-힣]/g,
    comma: ', ',
    point: (what) => `자세한 내용${inBrackets(what)}은 \`{path}\` 참고. 관련 작업 전에 먼저 읽을 것.`,
  },
  {
    signs: /\p{sc=Han}/gu,
    comma: '、',
    point: (what) => `${what && `${what}：`}详见 \`{path}\`，处理相关任务前先阅读。`,
  },
  {
    signs: /[ыэ]/g,
    comma: ', ',
    point: (what) => `Подробности${inBrackets(what)} — в \`{path}\`. Прочитай перед работой по этой теме.`,
  },
  {
    signs: /\b(?:und|nicht|für|wird|werden|der|mit)\b/g,
    comma: ', ',
    point: (what) => `Details${inBrackets(what)} stehen in \`{path}\`. Vor Arbeiten daran lesen.`,
  },
  {
    signs: /\b(?:les|des|pour|dans|avec|une|est)\b/g,
    comma: ', ',
    point: (what) => `Détails${inBrackets(what)} dans \`{path}\`, à lire avant de travailler sur ce sujet.`,
  },
  {
    signs: /ção|ções|\b(?:não|uma|dos)\b/g,
    comma: ', ',
    point: (what) => `Detalhes${inBrackets(what)} em \`{path}\`. Leia antes de trabalhar neste tema.`,
  },
  {
    signs: /ción|\b(?:los|las|del|una|el)\b/g,
    comma: ', ',
    point: (what) => `Detalles${inBrackets(what)} en \`{path}\`. Léelo antes de trabajar en este tema.`,
  },
];
const ENGLISH_SIGNS = /\b(?:the|and|for|with|is|to|of|in|on|when|use)\b/gi;
const MIN_SIGNS = 5;

/** `undefined` for English, and for any language without wording of its own. */
export function findLanguage(text: string): Language | undefined {
  const count = (signs: RegExp): number => text.match(signs)?.length ?? 0;
  const floor = Math.max(MIN_SIGNS, count(ENGLISH_SIGNS));
  const found = LANGUAGES.map((language) => ({ language, signs: count(language.signs) })).filter(
    ({ signs }) => signs > floor,
  );
  // Japanese is written partly in Chinese characters, so the order of the list decides between those two.
  const most = Math.max(...found.map(({ signs }) => signs));
  return found.find(({ language, signs }) => signs === most || (language === LANGUAGES[0] && signs * 10 > most))
    ?.language;
}
