// The words by which a rule is known, in English and the languages that memory is most often written in.

/** A Latin or Cyrillic letter. Unicode classes would make these patterns several times slower. */
const LETTER = '[a-zà-öø-ɏа-ї]';

/** Matches any of these as a whole word. */
export const matchWords = (words: string): string => `(?<!${LETTER}|-)(?:${words})(?!${LETTER}|-)`;
const matchAny = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

/** In Dutch, Polish, Italian, Indonesian, the Nordic languages and Vietnamese, one of these words is in nearly every ban. */
export const OTHER_NEGATIONS = 'niet|geen|nie|non|tidak|inte|ikke|không';
/** Outside English, a ban often reads like a plain statement. So there every negation counts as one. */
const FOREIGN_BANS = [
  matchWords(
    'nicht|kein[emnrs]{0,2}|niemals|verboten|jamais|interdite?s?|pas|aucune?|nunca|jamás|prohibid[oa]s?|no (?:se|debes?|deben|hay|[a-z]{2,}[ai]r)' +
      '|não|proibid[oa]s?|vietato|не|никогда|нельзя|запрещ[а-яё]*|ніколи|заборонено' +
      `|${OTHER_NEGATIONS}|asla|yasak|nigdy|nikdy|nooit|aldrig|jangan|dilarang|đừng|cấm`,
  ),
  '禁|勿|不(?![同过仅少错断足])|避免|别[再用改动在把]|絶対|(?:ない|ません|[さわらかせ]ず)(?![ぁ-ん一-龥])|ないで|ないこと|べからず',
  '절대|금지|지 ?(?:마|말|않)|안 ?[되됨됩]',
  // Korean and Japanese notes also forbid a thing by writing a cross or "NG" after it.
  '[가-힣ぁ-ヶ一-龥] ?(?:[x×✗✘]|ng)(?![\\w-]| ?\\d)',
];
const FOREIGN_DUTIES = [
  matchWords(
    'immer|muss|müssen|toujours|doit|doivent|obligatoire|siempre|debes?|deben|sempre|devem?|всегда|обязательно|долж(?:ен|на|но|ны)|завжди',
  ),
  '必须|必須|务必|務必|始终|永远|必ず|(?<![非通異日])常に|반드시|항상',
];

const SENTENCE_START = '(?:^|[.!:—–] )';
const BAN = matchAny(
  matchWords(
    "never|do not|(?:do|must|should)n['’]t|(?:must|should|shall|may) not|(?:are|is) not to|avoid|refrain" +
      '|forbidden|prohibited|banned|disallowed|off[- ]limits|not (?:allowed|permitted|acceptable)|not (?:meant )?(?:for [a-z]+ing|to be [a-z]+ed)|under no circumstances|only after' +
      '|(?:ask|confirm|check with)(?: [a-z]+){0,4} (?:before|first)|without (?:asking|(?:[a-z]+ ){0,2}(?:approval|permission|confirmation))' +
      '|(?:requires?|needs?|get|(?:wait|queue)s? for) (?:[a-z]+ ){0,2}(?:approval|permission|confirmation|sign-off)',
  ),
  `${SENTENCE_START}no (?!matter|longer)`,
  '❌|🚫|⛔',
  ...FOREIGN_BANS,
);
const DUTY = matchAny(matchWords('always|must|shall|mandatory'), ...FOREIGN_DUTIES);
/** Words that state a rule in some sentences, and a plain fact in others. */
const WEAK_RULE = matchAny(
  matchWords(
    "(?:ca|wo)n['’]t|can ?not|(?:are|is) not (?:be|ever)|(?:make|be) sure|ha(?:ve|s) to|(?:is|are) required|only (?:use|run|ever|edit|if|when)|use only|keep it (?:that|this) way",
  ),
  `${SENTENCE_START}(?:ensure|only) `,
  '⚠|\\(no [a-z]|, not (?!only|just|yet)',
);
const READS = /\b(?:read|open)\b/i;
const AT_START =
  /\b(?:first\b(?! \w)|before (?:any|every|doing|starting)\s?(?:thing|other|work|task|step)|(?:start|beginning) of (?:each|every|a|any) (?:session|task|conversation)|every session)/i;
const SHOUTED = /\b(?:NEVER|ALWAYS|MUST|(?:DO|Do) NOT|DON['’]T)\b|\b(?:IMPORTANT|CRITICAL|REQUIRED|WARNING)\b(?!\))/;

const RULES_TITLE = matchAny(
  matchWords(
    "hard rules?|golden rules?|non-negotiables?|guardrails|don['’]?ts|not to do|will not|anti-?patterns?|restrictions|prohibitions|red lines",
  ),
  '硬约束|红线',
);

/** A text's words on one line, without code blocks, comments, emphasis and list marks. */
export const flattenProse = (markdown: string, spellCode: (span: string) => string = () => 'C'): string =>
  markdown
    .replace(/(```|~~~)[\s\S]*?(?:\1|$)|<!--[\s\S]*?(?:-->|$)/g, ' ')
    .replace(/^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+(?:\[[ x]\] )?|^(?=\|)/gm, '. ')
    .replace(/(`[^`]*`)|^[ \t]*>+|[*_]+|<\/?(?:b|i|em|strong|u)>/gm, (_, span?: string) =>
      span ? spellCode(span) : '',
    )
    .replace(/\s+/g, ' ')
    .trim();

export const splitSentences = (markdown: string, spellCode?: (span: string) => string): string[] =>
  flattenProse(markdown, spellCode)
    .split(/[.!?](?: |$)|[。！？；]/)
    .map((sentence) => sentence.replace(/^[^\p{L}\p{N}`|❌🚫⛔]+/u, '').trim())
    .filter((sentence) => sentence !== '');

export const isShouted = (markdown: string): boolean => SHOUTED.test(flattenProse(markdown));

/** The next three each include the one before, and all err toward yes. */
export const statesBan = (markdown: string): boolean => BAN.test(flattenProse(markdown));

export const statesOrder = (markdown: string): boolean => testAny([BAN, DUTY, SHOUTED], flattenProse(markdown));

export const statesRule = (markdown: string): boolean =>
  testAny([BAN, DUTY, SHOUTED, WEAK_RULE], flattenProse(markdown)) || ordersReadFirst(markdown);

const testAny = (patterns: readonly RegExp[], prose: string): boolean => patterns.some((each) => each.test(prose));

/** Such as "Read AGENTS.md before any other step". */
export const ordersReadFirst = (markdown: string): boolean =>
  markdown.includes('.md') &&
  splitSentences(markdown, String).some(
    (sentence) => sentence.includes('.md') && READS.test(sentence) && AT_START.test(sentence),
  );

export const isRulesTitle = (title: string, states: (text: string) => boolean = statesRule): boolean =>
  RULES_TITLE.test(title) || states(title);
