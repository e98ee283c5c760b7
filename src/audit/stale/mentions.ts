// The paths that a project's memory names.

import { listProseLines } from '../../markdown/outline.js';
import { type FileLine, findOwnerFolder } from '../../memory/tree.js';
import { isInside, parentFolder, resolvePath, withSlashes } from '../../system/paths.js';
import type { AuditContext, AuditedFile } from '../rule.js';
import { isShipped } from '../shipped.js';

/** A longer line is data. */
const MAX_PROSE_LINE = 5000;
const MAY_HOLD_PATH = /\.\w|\//;
const PATH =
  /(?<![\w@$~:/\\.<>{}*[\]-])(?:\.{1,2}[/\\])*\.?[\p{L}\p{N}_][\p{L}\p{N}_.-]*(?:[/\\][\p{L}\p{N}_.-]+)*[/\\]?(?![\w<>{}*[$/\\-])/gu;
export const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|cc|[ch]|php|sh|sql|css|scss|vue|svelte|proto|tf|prisma|lua|exs?|dart|scala|zig)$/;
const DATA_FILE = /\.(?:json|ya?ml|toml|txt|html)$/;
export const DOCUMENT = /\.(?:mdx?|rst)$/;
export const PLACEHOLDER =
  /(?:^|[/_.-])(?:foo|bar|baz|xxx+|yyyy|nnn+|example|sample|my|your|some|specific|name|path\/to)(?=[/_.-]|$)|\.\.\.|^[\w-]+\.(?:com|org|io|dev|net|ai|app)\/|^(?:[A-Z]\w+\.js\/)+/i;
const PLACEHOLDER_CLASS = /(?:^|\/)(?:My|Your|Foo|Example|Some)[A-Z]|Name\./;
const GENERATED = /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|tmp|\.git|\.next|\.venv|vendor)\//;

export interface Mention extends FileLine {
  file: AuditedFile;
  spelling: string;
  /** Where it may be meant to lie: from the file's own folder, the project or the repository. */
  candidates: string[];
}

/** The files that speak of this project. The user's own and those above it speak of others too, as templates do. */
export function listOwnFiles({ loaded: files, tree, readFiles }: AuditContext): AuditedFile[] {
  const { root } = readFiles();
  return files.filter(
    ({ path, scope }) =>
      scope === 'auto' || (scope !== 'user' && isInside(path, root) && !isShipped(path, tree.project)),
  );
}

function findSpellings(line: string, isIndex: boolean): string[] {
  // An index's links have a rule of their own, and a link's text is not a path.
  const prose = line.replace(/\[[^\]]*\]\(([^)]*)\)/g, isIndex ? ' ' : ' $1 ').replace(/\w+:\/\/\S+/g, ' ');
  const words = [...prose.matchAll(PATH)].map(([path]) => withSlashes(path).replace(/\.+$/, ''));
  const looksLikePath = (word: string): boolean =>
    [CODE_FILE, DATA_FILE, DOCUMENT].some((kind) => kind.test(word)) ||
    (word.includes('/') && prose.includes(`\`${word}\``));
  return [...new Set(words)].filter(
    (word) => looksLikePath(word) && ![PLACEHOLDER, PLACEHOLDER_CLASS, GENERATED].some((kind) => kind.test(word)),
  );
}

export function listMentions(context: AuditContext): Mention[] {
  const { tree, where, readFiles } = context;
  return listOwnFiles(context)
    .filter(({ raw }) => MAY_HOLD_PATH.test(raw))
    .flatMap((file) => {
      const folders = [
        ...new Set([findOwnerFolder(file.path), tree.project, readFiles().root, parentFolder(file.path)]),
      ];
      return listProseLines(file)
        .filter(({ text }) => text.length <= MAX_PROSE_LINE && MAY_HOLD_PATH.test(text))
        .flatMap(({ at, text }) =>
          findSpellings(text, file.kind === 'index').map((spelling) => ({
            file,
            path: file.path,
            line: at + 1,
            spelling,
            candidates: folders.map((cwd) => resolvePath(spelling, { cwd, home: where.home })),
          })),
        );
    });
}
