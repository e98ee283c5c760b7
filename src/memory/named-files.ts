import { parentFolder, pathKey, resolvePath } from '../system/paths.js';
import { isProseFile } from './kinds.js';

const EXTENSION = /\.\w{2,3}(?![\w-]|\.\w)/g;
/** The escapes are Chinese and Japanese punctuation. Node reads a bundle faster when all of it is ASCII. */
const ENDS_PATH = /[\s`"'<>()[\]{}|*,;=!?@\uff0c\u3002\u3001\uff1a\uff1b\uff08\uff09\u300c\u300d]/;
const MAX_PATH_CHARACTERS = 300;

/** Each way to read the path that ends at `end`: as one word, and with spaces if it is quoted. */
function spellingsAt(text: string, end: number): string[] {
  const floor = Math.max(0, end - MAX_PATH_CHARACTERS);
  let start = end;
  while (start > floor && !ENDS_PATH.test(text[start - 1] as string)) start--;
  const word = text.slice(start, end);
  if (word.includes('://')) return [];
  // Chinese and Japanese put no space before a path, and a label can end in a colon.
  const spellings = [word, word.replace(/^[^!-~]+/, ''), word.replace(/^\w{2,}:/, ''), word.replaceAll('%20', ' ')];
  const opener = { '`': '`', '"': '"', '>': '<', ')': '(' }[text[end] as string];
  if (opener && text[start - 1] === ' ') {
    const before = text.slice(floor, end);
    const quoted = before.slice(before.lastIndexOf(opener) + 1);
    if (before.includes(opener) && /^[^\s\n]+[\\/][^\n]*$/.test(quoted)) spellings.push(quoted);
  }
  return spellings.filter((spelling) => !/^\.\w+$/.test(spelling));
}

/** The prose files that a memory text names, as keys of absolute paths: from the file's own folder and from the project. */
export function namedFiles(text: string, from: { path?: string; cwd: string; home: string }): string[] {
  const spellings = new Set<string>();
  for (const match of text.matchAll(EXTENSION)) {
    if (!isProseFile(match[0])) continue;
    for (const spelling of spellingsAt(text, match.index + match[0].length)) spellings.add(spelling);
  }
  const folders = from.path ? [parentFolder(from.path), from.cwd] : [from.cwd];
  return [
    ...new Set(
      [...spellings].flatMap((path) => folders.map((cwd) => pathKey(resolvePath(path, { cwd, home: from.home })))),
    ),
  ];
}
