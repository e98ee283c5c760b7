// Pointers in the languages that memory files are most often written in, besides English.
import { eng, ind, ita, nld } from 'stopword';
import { flattenProse, matchWords, OTHER_NEGATIONS } from '../../markdown/rule-words.js';
import type { Topic } from './titles.js';

export interface Language {
  /** Letters or words that are common in it, and rare in code and in English. */
  signs: RegExp;
  comma: string;
  /** Says to read `{path}` before work on `{what}`. */
  subject: string;
  /** Says to read it to look `{what}` up, to find a file, or when something fails. */
  reference: string;
  layout: string;
  troubleshooting: string;
}

const LANGUAGES: Language[] = [
  {
    signs: /[ぁ-ん]/g,
    comma: '、',
    subject: '{what} に取り組む前に `{path}` を読むこと。',
    reference: '{what} を調べるときは `{path}` を読むこと。',
    layout: 'ファイルの場所を探すときは `{path}` を読むこと。',
    troubleshooting: '問題が起きたときは `{path}` を読むこと。',
  },
  {
    signs: /[가-힣]/g,
    comma: ', ',
    subject: '{what} 작업 전에 `{path}` 파일을 읽을 것.',
    reference: '{what} 내용을 찾아야 할 때 `{path}` 파일을 읽을 것.',
    layout: '파일 위치를 찾을 때는 `{path}` 파일을 읽을 것.',
    troubleshooting: '문제가 생기면 `{path}` 파일을 읽을 것.',
  },
  {
    signs: /\p{sc=Han}/gu,
    comma: '、',
    subject: '处理 {what} 之前，先阅读 `{path}`。',
    reference: '需要查阅或修改 {what} 时，阅读 `{path}`。',
    layout: '查找文件位置时，阅读 `{path}`。',
    troubleshooting: '出现故障时，阅读 `{path}`。',
  },
  {
    signs: /[ыэ]/g,
    comma: ', ',
    subject: 'Прочитай `{path}`, прежде чем работать с темой: {what}.',
    reference: 'Прочитай `{path}`, когда нужно что-то уточнить: {what}.',
    layout: 'Чтобы найти нужный файл, прочитай `{path}`.',
    troubleshooting: 'Если что-то не работает, прочитай `{path}`.',
  },
  {
    signs: /\b(?:und|nicht|für|wird|werden|der|mit)\b/g,
    comma: ', ',
    subject: 'Lies `{path}`, bevor du hieran arbeitest: {what}.',
    reference: 'Lies `{path}`, wenn du etwas nachschlagen musst: {what}.',
    layout: 'Lies `{path}`, wenn du eine Datei suchst.',
    troubleshooting: 'Lies `{path}`, wenn etwas fehlschlägt.',
  },
  {
    signs: /\b(?:les|des|pour|dans|avec|une|est)\b/g,
    comma: ', ',
    subject: 'Lis `{path}` avant de travailler sur : {what}.',
    reference: 'Lis `{path}` quand tu dois vérifier un détail : {what}.',
    layout: 'Lis `{path}` pour trouver un fichier.',
    troubleshooting: 'Lis `{path}` quand quelque chose échoue.',
  },
  {
    signs: /ção|ções|\b(?:não|uma|dos)\b/g,
    comma: ', ',
    subject: 'Leia `{path}` antes de trabalhar em: {what}.',
    reference: 'Leia `{path}` quando precisar consultar: {what}.',
    layout: 'Leia `{path}` para encontrar um arquivo.',
    troubleshooting: 'Leia `{path}` quando algo falhar.',
  },
  {
    signs: /ción|\b(?:los|las|del|una|el)\b/g,
    comma: ', ',
    subject: 'Lee `{path}` antes de trabajar en: {what}.',
    reference: 'Lee `{path}` cuando necesites consultar: {what}.',
    layout: 'Lee `{path}` para encontrar un archivo.',
    troubleshooting: 'Lee `{path}` cuando algo falle.',
  },
];

export function pointIn(language: Language, subjects: readonly string[], topic?: Topic): string {
  if (topic === 'layout' || topic === 'troubleshooting') return language[topic];
  const isTask = topic === 'release' || topic === 'howTo' || topic === 'setup' || topic === 'design';
  return language[isTask ? 'subject' : 'reference'].replace('{what}', () => subjects.join(language.comma));
}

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

const ENGLISH_WORDS = new Set(eng);
/** These are written in plain Latin letters, like English. */
const LOOKALIKE_WORDS = new Set([ind, ita, nld].flat().filter((word) => word.length > 2 && !ENGLISH_WORDS.has(word)));
const MAX_FOREIGN_SHARE = 0.1;

const MIN_NEGATIONS = 2;

export function isEnglish(text: string): boolean {
  const words =
    flattenProse(text)
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? [];
  const foreign = words.filter((word) => /[^a-z]/.test(word) || LOOKALIKE_WORDS.has(word));
  return foreign.length <= words.length * MAX_FOREIGN_SHARE && findLanguage(text) === undefined;
}

/** Whether memtoll knows how a text's language forbids things. In any other, a ban would go unnoticed. */
export const isUnderstood = (text: string): boolean =>
  isEnglish(text) ||
  findLanguage(text) !== undefined ||
  (text.match(new RegExp(matchWords(OTHER_NEGATIONS), 'gi'))?.length ?? 0) >= MIN_NEGATIONS;
