// Words the pointers and skill descriptions that trim writes. Each says what the text is and when to read it.

import { listBlocksIn, textIn } from '../../markdown/blocks.js';
import type { Outline } from '../../markdown/outline.js';
import { isProseFile } from '../../memory/kinds.js';
import { CODE_FILE } from '../../project/repository/files.js';
import { groupBy } from '../../system/statistics.js';
import { isInstalled, type OpenFile } from '../edit/source.js';
import { shortenTitle } from '../pointer.js';
import type { Choice } from './choose.js';
import type { Judged } from './judged.js';
import { type Language, pointIn } from './languages.js';
import { countPathLines, listCodeSpans } from './mentions.js';
import type { Topic } from './titles.js';

/** What a text is and when it is needed, by its topic and the words in its title. The first that fits counts. */
const KINDS: { topic?: Topic; title?: RegExp; what: string; when: string }[] = [
  {
    topic: 'layout',
    what: 'the full map',
    when: 'to find where something lives or belongs',
  },
  { topic: 'troubleshooting', what: 'causes and fixes', when: 'when something fails or behaves oddly' },
  { topic: 'release', title: /deploy|rollback/i, what: 'the steps', when: 'before deploying' },
  { topic: 'release', what: 'the steps', when: 'before releasing or publishing' },
  { topic: 'howTo', what: 'the steps', when: 'before you start on such a task' },
  { title: /\b(?:environment|env) (?:var|files)/i, what: 'the list', when: 'before you use or add a variable' },
  { title: /\b(?:endpoints?|routes)$/i, what: 'the list', when: 'before you call or change one' },
  {
    title: /\b(?:database|schema|data models?)$/i,
    what: 'details',
    when: 'before you write a query or change the schema',
  },
  { topic: 'history', what: 'the record', when: 'when you need the background or the current status' },
  { topic: 'setup', what: 'the steps', when: 'before installing or setting this up' },
  {
    topic: 'design',
    what: 'how the parts fit together',
    when: 'before you add a part, or change how parts connect',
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
    title: /^\W*configuration(?: \w+)?$/i,
    what: 'the settings',
    when: 'before you use or change one',
  },
  {
    topic: 'reference',
    title: /(?:documentation|docs|resources|links|references)$/i,
    what: 'the list',
    when: 'when you need further reading',
  },
  { title: /glossary|terminology/i, what: 'the terms', when: 'when a task uses a word of this domain' },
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
function spellContents(outline: Outline, choice: Choice): string {
  const names = listContents(outline, choice);
  const limit = Math.max(MAX_LISTED, Math.floor(choice.bytes / 800));
  return spellSubjects(names, limit);
}

const MAX_NAMED = 2;
const MIN_MAP_LINES = 3;

const inBrackets = (what: string): string => what && ` (${what})`;
/** The source files and folders that a text names most. */
function listNamedFiles(text: string): string[] {
  const files = listCodeSpans(text.replace(/(```|~~~)[\s\S]*?\1/g, '')).filter(
    (span) => /^\w[\w./-]{3,60}$/.test(span) && (CODE_FILE.test(span) || /\/.+\/$/.test(span)),
  );
  return [...groupBy(files, String)].sort(([, a], [, b]) => b.length - a.length).map(([name]) => `\`${name}\``);
}

const listTitles = ({ sections }: Choice): string[] => sections.map(({ section }) => shortenTitle(section.title));

/** Without a known kind, the moment is work on what the titles name, or a change to the files that the text names. */
function describeKind(outline: Outline, choice: Choice): { what: string; when: string } {
  const kinds = new Set(
    choice.sections.map((judged) => {
      const [topic, title] = [findPointedTopic(outline, judged), shortenTitle(judged.section.title)];
      return KINDS.find((kind) => (kind.topic ?? topic) === topic && kind.title?.test(title) !== false);
    }),
  );
  const [kind] = kinds.size === 1 ? kinds : [];
  const titles = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(listTitles(choice));
  // A title such as "Adding a provider" already says when to read the text.
  if (kind?.topic === 'howTo' && /^\w+ing\b/.test(titles))
    return { what: kind.what, when: `before ${titles.toLowerCase()}` };
  const files = listNamedFiles(textIn(outline.lines, choice.range)).slice(0, MAX_NAMED).join(', ');
  // A title such as "Features" or "Scale" names nothing that one works on.
  const isSubject = choice.sections.every(({ topic }) => topic === undefined) && titles.includes(' ');
  const moment = isSubject ? `before you work on ${titles}` : `when you need to look up ${titles.toLowerCase()}`;
  return kind ?? { what: 'details', when: `${moment}${files && `, or change ${files}`}` };
}

export function wordBlockPointer(choice: Choice, language: Language | undefined): string {
  if (language) return pointIn(language, listTitles(choice), choice.block === 'tree' ? 'layout' : 'reference');
  return {
    tree: 'For the full map, see `{path}`: read it to find where something lives or belongs.',
    table: 'For the table, see `{path}`: read it before you use, add or change one of its entries.',
    example: 'For the example, see `{path}`: read it before you write code that this section covers.',
    diagram: 'For the diagram, see `{path}`: read it before you change how these parts connect.',
  }[choice.block ?? 'table'];
}

/** A title such as "Database structure" heads no map of files. */
function findPointedTopic({ lines }: Outline, { topic, section }: Judged): Topic | undefined {
  return topic === 'layout' && countPathLines(textIn(lines, section)) < MIN_MAP_LINES ? 'reference' : topic;
}

export function wordPointer(
  outline: Outline,
  choice: Choice,
  { language, skill, isSearched }: { language?: Language; skill?: string; isSearched: boolean },
): string {
  const files = listNamedFiles(textIn(outline.lines, choice.range)).slice(0, MAX_NAMED);
  if (language)
    return pointIn(
      language,
      [...listTitles(choice), ...files],
      choice.sections.length > 1 ? undefined : findPointedTopic(outline, choice.sections[0] as Judged),
    );
  const { what, when } = describeKind(outline, choice);
  if (skill) return `For ${what}, use the \`${skill}\` skill ${when}.`;
  return `For ${what}${inBrackets(spellContents(outline, choice))}, see \`{path}\`: ${isSearched ? 'grep' : 'read'} it ${when}.`;
}

/** A tool's manual is needed when the tool is, and any other file when one of its subjects is. */
export function wordImportPointer(
  title: string,
  { source, outline }: OpenFile,
  language: Language | undefined,
): string {
  const subjects = outline.sections.filter(({ depth }) => depth === 2).map((section) => shortenTitle(section.title));
  const when = isInstalled(source.path, outline)
    ? 'before you use that tool'
    : subjects.length > 0 && isProseFile(source.path)
      ? `when you need one of its parts (${spellSubjects(subjects, MAX_LISTED)})`
      : 'when you need a value or a name from it';
  return language ? pointIn(language, [title]) : `For ${title}, see \`{path}\`: read it ${when}.`;
}

const spellSubjects = (names: readonly string[], limit: number): string =>
  [...names.slice(0, limit), ...(names.length > limit ? ['…'] : [])].join(', ');

export function wordDescription(outline: Outline, choice: Choice, isUserWide: boolean): string {
  const titles = listTitles(choice).join(', ');
  const contents = inBrackets(spellContents(outline, choice));
  return `${titles}${contents}${isUserWide ? '' : ' in this project'}. Use ${describeKind(outline, choice).when}.`;
}
