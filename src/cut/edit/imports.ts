// Finds a file's working imports, and turns one into a pointer to the same file.
import { dirname } from 'node:path';
import { splitFrontMatter } from '../../markdown/front-matter.js';
import { importsIn, withoutPunctuation } from '../../markdown/imports.js';
import { listProseLines } from '../../markdown/outline.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { resolvePath } from '../../system/paths.js';

import { groupBy } from '../../system/statistics.js';
import type { OpenFile } from './source.js';

export interface LiveImport {
  /** As written, without the `@` and the punctuation after it. */
  spelling: string;
  target: string;
}

/** The imports in `text` that lead to a file, when the text stands in the file at `path`. */
export function listLiveImports(text: string, path: string, home: string): LiveImport[] {
  return importsIn(splitFrontMatter(text).body).flatMap((found) => {
    const from = { cwd: dirname(resolveLinks(path)), home };
    const target = [found.path, withoutPunctuation(found.path)]
      .map((each) => resolvePath(each, from))
      .find((each) => tryStat(each)?.isFile());
    return target ? [{ spelling: withoutPunctuation(found.spelling), target }] : [];
  });
}

/** A code span, which is passed over, or an import with the marks that may follow it. */
const CODE_OR_IMPORT = /`[^`]*`|(?<![^\s*_|>\uFEFF])@((?:\\ |[^\s\\])+?)(?=[.,;:!?)\]}*_]*(?:\s|$))/g;
const ALONE = /^(\uFEFF?)(\s*(?:[-*+]|\d+[.)]) +)? *@(?:\\ |\S)+[ \t]*(?=\r?\n|$)/;

export interface ImportMention {
  at: number;
  spelling: string;
}

const knownMentions = new WeakMap<OpenFile, Map<string, ImportMention[]>>();

/** Where each file is imported, by its real path. */
export function findMentions(file: OpenFile, home: string): Map<string, ImportMention[]> {
  const { source, text, outline } = file;
  const known = knownMentions.get(file);
  if (known) return known;
  const targets = new Map(
    listLiveImports(text, source.path, home).map(({ spelling, target }) => [spelling, resolveLinks(target)]),
  );
  const mentions = listProseLines(outline).flatMap(({ at, text: line }) =>
    [...line.matchAll(CODE_OR_IMPORT)].flatMap(([, spelling = '']) =>
      targets.has(spelling) ? [{ at, spelling }] : [],
    ),
  );
  const byTarget = groupBy(mentions, ({ spelling }) => targets.get(spelling) as string);
  knownMentions.set(file, byTarget);
  return byTarget;
}

/**
 * An import on a line of its own becomes the pointer, as a list item.
 * One inside a sentence becomes the plain path, since the sentence already says what it is.
 */
export const replaceImport = (line: string, spelling: string, path: string, pointer: string): string =>
  ALONE.test(line)
    ? line.replace(ALONE, (_, mark: string, bullet: string = '- ') => mark + bullet + pointer)
    : line.replace(CODE_OR_IMPORT, (match, found) => (found === spelling ? `\`${path}\`` : match));
