// Pointers in the languages that memory files are most often written in, besides English.
import type { Topic } from './titles.js';

export interface Language {
  /** Letters or words that are common in it, and rare in code and in English. */
  signs: RegExp;
  comma: string;
  /** Says to read `{path}` before work on `{what}`. */
  subject: string;
  /** Says to read it to find a file, or when something fails. */
  layout: string;
  troubleshooting: string;
}

const LANGUAGES: Language[] = [
  {
    signs: /[ぁ-ん]/g,
    comma: '、',
    subject: '{what} に取り組む前に `{path}` を読むこと。',
    layout: 'ファイルの場所を探すときは `{path}` を読むこと。',
    troubleshooting: '問題が起きたときは `{path}` を読むこと。',
  },
  {
    signs: /[가-힣]/g,
    comma: ', ',
    subject: '{what} 작업 전에 `{path}` 파일을 읽을 것.',
    layout: '파일 위치를 찾을 때는 `{path}` 파일을 읽을 것.',
    troubleshooting: '문제가 생기면 `{path}` 파일을 읽을 것.',
  },
  {
    signs: /\p{sc=Han}/gu,
    comma: '、',
    subject: '处理 {what} 之前，先阅读 `{path}`。',
    layout: '查找文件位置时，阅读 `{path}`。',
    troubleshooting: '出现故障时，阅读 `{path}`。',
  },
  {
    signs: /[ыэ]/g,
    comma: ', ',
    subject: 'Прочитай `{path}`, прежде чем работать с темой: {what}.',
    layout: 'Чтобы найти нужный файл, прочитай `{path}`.',
    troubleshooting: 'Если что-то не работает, прочитай `{path}`.',
  },
  {
    signs: /\b(?:und|nicht|für|wird|werden|der|mit)\b/g,
    comma: ', ',
    subject: 'Lies `{path}`, bevor du hieran arbeitest: {what}.',
    layout: 'Lies `{path}`, wenn du eine Datei suchst.',
    troubleshooting: 'Lies `{path}`, wenn etwas fehlschlägt.',
  },
  {
    signs: /\b(?:les|des|pour|dans|avec|une|est)\b/g,
    comma: ', ',
    subject: 'Lis `{path}` avant de travailler sur : {what}.',
    layout: 'Lis `{path}` pour trouver un fichier.',
    troubleshooting: 'Lis `{path}` quand quelque chose échoue.',
  },
  {
    signs: /ção|ções|\b(?:não|uma|dos)\b/g,
    comma: ', ',
    subject: 'Leia `{path}` antes de trabalhar em: {what}.',
    layout: 'Leia `{path}` para encontrar um arquivo.',
    troubleshooting: 'Leia `{path}` quando algo falhar.',
  },
  {
    signs: /ción|\b(?:los|las|del|una|el)\b/g,
    comma: ', ',
    subject: 'Lee `{path}` antes de trabajar en: {what}.',
    layout: 'Lee `{path}` para encontrar un archivo.',
    troubleshooting: 'Lee `{path}` cuando algo falle.',
  },
];

export const pointIn = (language: Language, subjects: readonly string[], topic?: Topic): string =>
  topic === 'layout' || topic === 'troubleshooting'
    ? language[topic]
    : language.subject.replace('{what}', () => subjects.join(language.comma));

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
