// Words with which a text names, on purpose, something that is not there: it was removed, is forbidden, or is an example.

import { ces, dan, deu, eng, fin, fra, hun, ind, ita, nld, nob, pol, por, ron, spa, swe, tur, vie } from 'stopword';
import { EVERYDAY_WORDS } from '../../markdown/everyday-words.js';

/** Patterns, a language to a line. Each must start a word; `_` is a space, and a final `$` ends the word. */
const WORD_STARTS = `
remov delet drop(?:ped)?$ renam moved$ gone$ former previous old$ legacy obsolete deprecat retired replac supersed used_to$ no_longer no_more$
never$ (?:do|must|should|shall|may)[*\\s]+not$ not_(?:exist|allowed|use) (?:do|must|should)n['’]t$ avoid forbid prohibit banned$ instead rather_than wrong$ bad$ incorrect
e\\.g eg$ example for_instance such_as suppose imagine hypothetic placeholder generated optional (?:git)?ignored$ untracked$
gelöscht entfernt umbenannt verschoben ersetzt veraltet früher ehemal nicht$ nie$ niemals kein verboten statt$ beispiel z\\._?b erstell erzeug anlegen
supprim retir[ée] renomm déplac remplac ancien obsolète pas$ jamais interdit exemple p\\._?ex cré[eé] génér
elimin borr[aó] suprim renombr reemplaz antigu obsolet nunca prohib ejemplo p\\._?ej crea[r]?$ genera(?:d|r?$)
exclu[ií]d apagad renomead substitu antig não$ proibid exemplo cri[ae]r?$ gerad
rimoss cancellat rinominat sostituit vecchi non_ mai$ vietat esempio
verwijder hernoemd vervangen verouderd niet$ nooit geen$ verboden bijv voorbeeld
usuni[ęe] przeniesion nie$ nigdy zabronion przykład np\\. utwórz
odstran smaz nikdy zakáz příklad např
borttag rader togs_bort tagits_bort inte$ aldrig förbjud exempel t\\.ex
slettet fjernet ikke$ aldri forbud eksemp f\\.eks
poistet poistu älä$ ei$ kielle esim
töröl eltávolít soha nem$ ne$ tilos péld pl\\.
șters şters niciodată nu$ interzis exemplu
silin kaldırıl asla yasak örne değil kullanma
dihapus diganti jangan tidak dilarang contoh misal
xóa xoá loại_bỏ gỡ_bỏ không đừng cấm ví_dụ
удал убра переимен перенес перенёс замен устарев раньше бывш больше_не не$ нет$ никогда нельзя запрещ например пример вместо созда генерир если$
видал вилуч переймен застаріл ніколи заборон наприклад приклад створ
διαγρ αφαιρ καταργ ποτέ μην?$ δεν$ απαγορ παράδειγμα π\\.χ`;

/** For scripts without spaces, or whose words take prefixes: these may stand anywhere. */
const WORD_PARTS = `
删 刪 移除 去掉 废弃 廢棄 弃用 棄用 废除 改名 重命名 迁移 遷移 取代 替代 替换 旧 舊 曾 原来 以前 不再 不存在 不要 不得 不可 不能 不应 不准 勿 别 禁止 严禁 嚴禁 避免 例 比如 譬如 创建 創建 建立 新建 新增 生成 如果 可选 可選
削除 廃止 撤去 消去 消し 非推奨 移動 以前 かつて ない ません ず 禁じ たとえば サンプル 作成 場合 任意
삭제 제거 폐기 이전 않 없 금지 마세요 말_것 마십시오 예시 예를 예: 생성
حذف إزال أزيل لا_ ممنوع مثال مثل قديم هرگز نکنید
נמחק הוסר אסור אל_ לא_ דוגמ למשל
हटा मिटा नहीं मत_ न_करें उदाहरण जैसे
ลบ ยกเลิก ห้าม อย่า ไม่ ตัวอย่าง เช่น
~~ ❌ 🚫 ⛔ ✗`;

/** These count only for a path that git never knew. A line about a real file often holds one by chance. */
const DOUBTS = `
not$ no$ \\p{L}+n['’]t$ cannot$ was$ were$ like$ say$ i\\.e sample$ template$ if$ when_present
creat generat scaffold produces?$ (?:writ|sav|output|download|cop|install)\\p{L}*_(?:\\S+_)?(?:in)?to$ add$ new$ planned$ future$ todo$ will$ would$`;

const joinPatterns = (list: string): string =>
  list
    .trim()
    .split(/\s+/)
    .map((pattern) => pattern.replaceAll('_', '\\s+').replace(/\$$/, '(?!\\p{L})'))
    .join('|');

const EXCUSE = new RegExp(`(?<![\\p{L}\\p{N}])(?:${joinPatterns(WORD_STARTS)})|${joinPatterns(WORD_PARTS)}`, 'u');

const DOUBT = new RegExp(`(?<![\\p{L}\\p{N}])(?:${joinPatterns(DOUBTS)})`, 'u');

/** Code spans and paths are not part of what a sentence says: `src/new.ts` does not call anything new. */
const keepProse = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/`[^`\n]*`|[\w.-]{0,200}\/[\w./-]+/g, ' x ');

export const hasExcuse = (text: string): boolean => EXCUSE.test(keepProse(text));

export const hasDoubt = (text: string): boolean => DOUBT.test(keepProse(text));

const LISTED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{sc=Thai}]/u;
const LISTED_LANGUAGES = [eng, deu, fra, spa, por, ita, nld, pol, ces, swe, dan, nob, fin, hun, ron, tur, ind, vie];
const COMMON_WORDS = new Set([EVERYDAY_WORDS, ...LISTED_LANGUAGES].flat());
const ENGLISH_WORDS = new Set([...EVERYDAY_WORDS, ...eng]);
const ENGLISH_SHARE = 0.25;

const listWords = (text: string): string[] => keepProse(text).match(/[\p{L}\p{M}]{2,}/gu) ?? [];

export function isMostlyEnglish(text: string): boolean {
  const words = listWords(text);
  return words.filter((word) => ENGLISH_WORDS.has(word)).length >= words.length * ENGLISH_SHARE;
}

/** Whether a line is in one of the languages above, so that an excuse in it would have been noticed. */
export function isUnderstood(line: string, isFileEnglish: () => boolean): boolean {
  const words = listWords(line);
  if (words.length === 0 || LISTED_SCRIPT.test(line)) return true;
  return (
    words.some((word) => word.length > 2 && COMMON_WORDS.has(word)) ||
    (/^[a-z]+$/.test(words.join('')) && isFileEnglish())
  );
}
