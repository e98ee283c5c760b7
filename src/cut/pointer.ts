// The one line that stays where text was. It says what the text is, where it went and when to read it.
import { tokensOfText } from '../tokens/estimate.js';

/** The rungs below "always loaded". A fact moves down as it grows or is needed less. */
export type Rung = 'read' | 'grep' | 'retrieval';

const READ_WHOLE_TOKENS = 2000;
const RETRIEVAL_TOKENS = 25_000;
const ENTRIES_TO_GREP = 20;
const MAX_TITLE_CHARACTERS = 60;

export function chooseRung(text: string, model: string): Rung {
  // No token is shorter than a byte, so a short text need not be counted.
  if (Buffer.byteLength(text) <= READ_WHOLE_TOKENS) return 'read';
  const tokens = tokensOfText(text, model);
  const namedEntries = text.match(/^[ \t]*(?:[-*+|]|\d+[.)]|#+) /gm)?.length ?? 0;
  if (tokens <= READ_WHOLE_TOKENS) return 'read';
  if (namedEntries >= ENTRIES_TO_GREP) return 'grep';
  return tokens > RETRIEVAL_TOKENS ? 'retrieval' : 'read';
}

/** One line that can start no import, comment, heading or code block. */
export const makeInert = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(^|[\s*_])(@[^\s*]+)/g, '$1`$2`')
    .replaceAll('<!--', '<! --')
    .replace(/^(?:#|```|~~~|<|---)/, '\\$&');

/** A title without markup or a leading emoji, and short enough for a sentence. */
export function simplifyTitle(title: string): string {
  const plain = title
    .replace(/-+>/g, '→')
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/[*`[\]<>]|^[^\p{L}\p{N}`.「“"]+|[:：]$/gu, '');
  const cut = [...plain].slice(0, MAX_TITLE_CHARACTERS).join('');
  return (cut === plain ? plain : cut.replace(/ \S*$/, '')).trim() || 'Notes';
}

/** Also without its numbering and a remark in brackets. */
export const shortenTitle = (title: string): string =>
  simplifyTitle(
    title.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/(?<=\S) ?[(（][^)）]*[)）]?|^\W*\d+(?:\.\d+)*[.)] /g, ''),
  ).replace(/\.$/, '');

export interface PointerFacts {
  title: string;
  /** As the pointer spells it. */
  path: string;
  rung: Rung;
  when?: string;
  globs?: readonly string[];
  skill?: string;
  isIndex?: boolean;
  /** Rules went with the text, so Claude must read it before it starts. */
  holdsRules?: boolean;
}

const STARTS_OCCASION = /^(?:(?:when(?:ever)?|before|after|if|while|during|for|on|at|once|to|only|in)\b|[^ -~])/i;

/** The user's words as the end of a sentence: "deploying" becomes "when deploying". */
export function spellOccasion(when: string): string {
  const words = makeInert(when).replace(/\.$/, '');
  return STARTS_OCCASION.test(words) ? words : `when ${words}`;
}

export const spellGlobs = (globs: readonly string[]): string => globs.map((glob) => `\`${glob}\``).join(', ');

/** Never an `@import`, which would load the text all the same. */
export function pointerTo({ title, path, rung, when, globs, skill, isIndex, holdsRules }: PointerFacts): string {
  const what = makeInert(simplifyTitle(title));
  const usual = globs ? `before working on ${spellGlobs(globs)}` : 'before working on this';
  const occasion = when === undefined ? usual : spellOccasion(when);
  if (skill) return `For ${what}, use the \`${skill}\` skill ${occasion}.`;
  const how = holdsRules
    ? `read it ${occasion.startsWith('before') ? '' : 'first '}${occasion}, and follow its rules`
    : `${rung === 'read' ? 'read' : 'grep'} it ${occasion}`;
  return isIndex ? `- [${what}](${path.replaceAll(' ', '%20')}): ${how}.` : `For ${what}, see \`${path}\`: ${how}.`;
}
