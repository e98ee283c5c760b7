// The paths, names of code and package scripts that a memory file names.

import { textIn } from '../../markdown/blocks.js';
import { isCommentBlock } from '../../markdown/comments.js';
import { lineNumbersIn, listProseLines, type Outline } from '../../markdown/outline.js';
import { type FileLine, findOwnerFolder, type MemoryFile } from '../../memory/tree.js';
import { parentFolder, resolvePath, withSlashes } from '../../system/paths.js';
import type { Project } from '../project.js';
import { CODE_FILE } from './files.js';

/** A line longer than this is taken for data, not prose. */
const MAX_LINE_CHARACTERS = 5000;
const PATH =
  /(?<![\w@$~:/\\.<>{}*[\]-])(?:\.{1,2}[/\\])*\.?[\p{L}\p{N}_][\p{L}\p{N}_.-]*(?:[/\\][\p{L}\p{N}_.-]+)*[/\\]?(?![\w<>{}*[$/\\-])/gu;
const OTHER_FILE = /\.(?:json|ya?ml|toml|txt|html|mdx?|rst)$/;
const GENERATED = /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|tmp|\.git|\.next|\.venv|vendor)\//;
/** A code span that is one name of several words, such as `SendInvoiceJob`, `read_config()` or `Cart.addItem`. */
const CODE_NAME =
  /(?<=`(?:\w+(?:\.|::|#))?)(?=\w*(?:[a-z][A-Z]|[a-zA-Z\d]_[a-zA-Z]))[A-Za-z_]\w{5,}(?=(?:\([^`()]*\))?`)/g;
/** yarn, bun and a bare pnpm also run installed programs, so only a name with a colon is surely a script. */
const SCRIPT =
  /\b(?:p?npm run(?:-script)?(?: -s| --silent)? ([a-z][\w:-]*)|(?:pnpm|(?:yarn|bun)(?: run)?) ([a-z][\w-]*:[\w:-]+))(?![\w:.*<{$/[-])/g;

export type ParsedFile = MemoryFile & Outline;

export interface Mention extends FileLine {
  kind: 'path' | 'name' | 'script';
  spelling: string;
  /** It stands in a code block, where a path is often only an example. */
  isInCode: boolean;
}

function findPaths(line: string, isIndex: boolean): string[] {
  // An index's links have a rule of their own, and a link's text is not a path.
  const prose = line.replace(/\[[^\]]*\]\(([^)]*)\)/g, isIndex ? ' ' : ' $1 ').replace(/\w+:\/\/\S+/g, ' ');
  return [...prose.matchAll(PATH)]
    .map(([path]) => withSlashes(path).replace(/\.+$/, ''))
    .filter(
      (word) => CODE_FILE.test(word) || OTHER_FILE.test(word) || (word.includes('/') && prose.includes(`\`${word}\``)),
    )
    .filter((word) => !GENERATED.test(word));
}

export function listMentions(file: ParsedFile): Mention[] {
  const prose = new Set(listProseLines(file).map(({ at }) => at));
  const sent = file.blocks.filter((block) => !isCommentBlock(textIn(file.lines, block)));
  return lineNumbersIn(sent).flatMap((at) => {
    const text = (file.lines[at] ?? '').slice(0, MAX_LINE_CHARACTERS);
    const found = {
      path: findPaths(text, file.kind === 'index'),
      name: prose.has(at) ? (text.match(CODE_NAME) ?? []) : [],
      script: [...text.matchAll(SCRIPT)].map(([, run, short = '']) => run ?? short),
    };
    return (['path', 'name', 'script'] as const).flatMap((kind) =>
      [...new Set(found[kind])].map((spelling) => ({
        kind,
        spelling,
        path: file.path,
        line: at + 1,
        isInCode: !prose.has(at),
      })),
    );
  });
}

/** Where a path may be meant to lie: from the file's own folder, the project or the repository. */
export const listPlaces = ({ path, spelling }: Mention, { folder, root, where }: Project): string[] =>
  [...new Set([findOwnerFolder(path), folder, root, parentFolder(path)])].map((cwd) =>
    resolvePath(spelling, { cwd, home: where.home }),
  );
