// Words the pointers and skill descriptions that trim writes. Each says what the text is and when to read it.
import { listBlocksIn } from '../../markdown/blocks.js';
import type { Outline } from '../../markdown/outline.js';
import { shortenTitle, spellGlobs } from '../pointer.js';
import type { Choice } from './choose.js';
import { inBrackets, type Language } from './languages.js';
import type { Topic } from './titles.js';

/** What a text is and when it is needed, by its topic and the words in its title. The first that fits counts. */
const KINDS: { topic: Topic; title?: RegExp; what: string; when: string }[] = [
  {
    topic: 'layout',
    title: /project|director|folder|file|repo|code|test|source|package|module|crate|^\W*\w+$/i,
    what: 'the full map',
    when: 'to find where something lives or belongs',
  },
  { topic: 'troubleshooting', what: 'causes and fixes', when: 'when something fails or behaves oddly' },
  { topic: 'release', title: /deploy|rollback/i, what: 'the steps', when: 'before deploying' },
  { topic: 'release', what: 'the steps', when: 'before releasing or publishing' },
  { topic: 'howTo', what: 'the steps', when: 'before you start on such a task' },
  { topic: 'history', what: 'the record', when: 'when you need the background or the current status' },
  { topic: 'setup', what: 'the steps', when: 'before installing or setting this up' },
  {
    topic: 'design',
    title: /^\W*(?:(?:core|system|project|code|high-level) )?architecture(?: overview)?$/i,
    what: 'how the parts fit together',
    when: 'before a change that spans several of them',
  },
  {
    topic: 'reference',
    title: /dependenc/i,
    what: 'the list and its notes',
    when: 'before adding or updating a dependency',
  },
  {
    topic: 'reference',
    title: /^\W*(?:\w+ )?(?:examples?|usage)$/i,
    what: 'worked examples',
    when: 'when you need one',
  },
  {
    topic: 'reference',
    title: /^\W*(?:configuration|(?:environment|env) var\w+)$/i,
    what: 'the settings',
    when: 'before you use or change one',
  },
  {
    topic: 'reference',
    title: /(?:documentation|docs|resources|links|references)$/i,
    what: 'the list',
    when: 'when you need further reading',
  },
];
const MAX_LISTED = 6;
const MAX_TERM_CHARACTERS = 32;

/** What lies inside the moved text, so that Claude can tell when it is needed: its subsections, or else its bold terms. */
function listContents({ lines, blocks }: Outline, { sections, range }: Choice): string[] {
  const titles = sections.flatMap(({ children }) => children.map(({ section }) => shortenTitle(section.title)));
  if (titles.length > 0 || sections.length > 1) return [...new Set(titles)];
  const terms = listBlocksIn(blocks, range)
    .flatMap(({ type, start }) =>
      type === 'list_item' ? (/^\s*[-*+] +\*\*([^*]+)\*\*/.exec(lines[start] ?? '')?.[1] ?? []) : [],
    )
    .map(shortenTitle)
    .filter((term) => term.length <= MAX_TERM_CHARACTERS);
  return terms.length > 1 ? [...new Set(terms)] : [];
}

/** The longer a text, the more of its contents a pointer can afford to name. */
function spellContents(outline: Outline, choice: Choice, comma: string): string {
  const names = listContents(outline, choice);
  const limit = Math.max(MAX_LISTED, Math.floor(choice.bytes / 800));
  return names.slice(0, limit).join(comma) + (names.length > limit ? `${comma}…` : '');
}

function describeKind({ sections }: Choice): { what: string; when: string } {
  const kinds = new Set(
    sections.map(({ topic, section }) =>
      KINDS.find((kind) => kind.topic === topic && kind.title?.test(shortenTitle(section.title)) !== false),
    ),
  );
  const subject = sections.length > 1 ? 'these topics' : shortenTitle(sections[0]?.section.title ?? '');
  return (
    (kinds.size === 1 && [...kinds][0]) || {
      what: subject,
      when: `before a task that touches ${sections.length > 1 ? 'any of them' : 'this'}`,
    }
  );
}

export function wordPointer(
  outline: Outline,
  choice: Choice,
  to: { language?: Language; globs?: string[]; skill?: string; isSearched: boolean },
): string {
  if (to.language) return to.language.point(spellContents(outline, choice, to.language.comma));
  const { what, when } = describeKind(choice);
  if (to.skill) return `For ${what}, use the \`${to.skill}\` skill ${when}.`;
  const occasion = to.globs
    ? `before working in ${spellGlobs(to.globs.map((glob) => glob.replace(/\*\*$/, '')))}`
    : when;
  return `For ${what}${inBrackets(spellContents(outline, choice, ', '))}, see \`{path}\`: ${to.isSearched ? 'grep' : 'read'} it ${occasion}.`;
}

export function wordDescription(outline: Outline, choice: Choice, isUserWide: boolean): string {
  const titles = choice.sections.map(({ section }) => shortenTitle(section.title)).join(', ');
  const contents = inBrackets(spellContents(outline, choice, ', '));
  return `${titles}${contents}${isUserWide ? '' : ' in this project'}. Use ${describeKind(choice).when}.`;
}

export const wordImportPointer = (title: string, language: Language | undefined): string =>
  language?.point(title) ?? `For ${title}, see \`{path}\`: read it before a task that touches this.`;
