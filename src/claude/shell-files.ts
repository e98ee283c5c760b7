import { hashText } from '../system/hash.js';
import { resolvePath } from '../system/paths.js';
import { type Pipeline, parsePipelines, type SimpleCommand } from './shell-words.js';

/** One stretch of a tool's output. */
export type OutputPart =
  /** The text of these files, folders or globs. A search leads each line with its path when there are several. */
  | { type: 'files'; paths: string[]; isSearch: boolean; cwd: string }
  /** A fixed line, such as a separator, by its hash. */
  | { type: 'line'; hash: string }
  | { type: 'other' };

export interface FileUse {
  /** Files or folders whose text the command prints. A glob stands for its folder. */
  reads: string[];
  writes: string[];
  /** The output may be lines from many files, each led by its path. */
  searches: boolean;
  /** The folder that relative paths in the output start from. */
  cwd: string;
  /** What the output is made of, in order. */
  output: OutputPart[];
}

const PRINTERS = ['cat', 'head', 'tail', 'bat', 'less', 'more', 'nl', 'tac', 'get-content'];
const SEARCHERS = ['grep', 'egrep', 'fgrep', 'rg', 'ugrep'];
const SCRIPTED = ['sed', 'awk'];
/** After a pipe, these pass on lines of the text. Any other program prints something of its own. */
const FILTERS = new Set([...PRINTERS, ...SEARCHERS, ...SCRIPTED, 'sort', 'uniq', 'cut', 'tr', 'tee', 'select-object']);
const SILENT = new Set([
  '',
  'cd',
  'export',
  'set',
  'mkdir',
  'touch',
  'sleep',
  'true',
  'test',
  '[',
  '[[',
  'fi',
  'done',
  '}',
]);
const SEARCH_FLAG_WITH_VALUE = /^-(?:[ABCefgmtT]|-(?:glob|type|include|exclude|exclude-dir|regexp|max-count|context))$/;
/** A search that prints only names or counts. */
const NO_TEXT_FLAG = /^-(?:[a-zA-Z]*[lcq][a-zA-Z]*|-files(?:-with\w*-match\w*)?|-count|-quiet)$/;

/** Only the first program of a pipeline is taken to read files, so most commands need no parsing. */
const MAY_READ = new RegExp(`\\b(?:${[...PRINTERS, ...SEARCHERS, ...SCRIPTED].join('|')})\\b(?<![^|]\\| ?\\w+)`);
const MAY_WRITE = /\btee\b|(?<!\s2)>/;

function listOperands({ program, args }: SimpleCommand): string[] {
  const isSearch = SEARCHERS.includes(program);
  const isScripted = SCRIPTED.includes(program);
  const takesValue = (flag: string): boolean =>
    isSearch ? SEARCH_FLAG_WITH_VALUE.test(flag) : isScripted && /^-[ef]$/.test(flag);
  const operands = args.filter((arg, at) => arg !== '' && !arg.startsWith('-') && !takesValue(args[at - 1] ?? ''));
  if (!isSearch && !isScripted) return operands.filter((operand) => !/^\+?\d+$/.test(operand));
  return args.some((arg) => /^(?:-[ef]|--regexp)$/.test(arg)) ? operands : operands.slice(1);
}

const editsInPlace = ({ program, args }: SimpleCommand): boolean =>
  program === 'sed' && args.some((arg) => /^-(?:[a-zE]*i|-in-place)/.test(arg));

const listWrites = (command: SimpleCommand): string[] =>
  command.program === 'tee' || editsInPlace(command) ? [...command.outputs, ...listOperands(command)] : command.outputs;

/** `find notes -exec cat {} +` and `find notes | xargs cat` become `cat notes/*`. */
function inlineFind(pipeline: Pipeline): Pipeline {
  const [find, next, ...rest] = pipeline as [SimpleCommand, ...Pipeline];
  const isPiped = next?.program === 'xargs';
  const words = isPiped ? next.args : find.args.slice(find.args.indexOf('-exec') + 1 || find.args.length);
  const [program, ...args] = words.slice(
    Math.max(
      0,
      words.findIndex((word) => FILTERS.has(word)),
    ),
  );
  if (!program || !FILTERS.has(program)) return pipeline;
  const name = find.args[find.args.indexOf('-name') + 1 || find.args.length] ?? '*';
  const own = args.filter((arg) => !/^(?:\{\}|[+;])$/.test(arg));
  const printer = { program, args: [...own, `${find.args[0]}/${name}`], outputs: (isPiped ? next : find).outputs };
  return [printer, ...(isPiped ? rest : pipeline.slice(1))];
}

function describeOutput(pipeline: Pipeline, from: { cwd: string; home: string }): OutputPart | undefined {
  const commands = pipeline[0]?.program === 'find' ? inlineFind(pipeline) : pipeline;
  const first = commands[0] as SimpleCommand;
  const rest = commands.slice(1);
  const { program, args } = first;
  if ((rest.at(-1) ?? first).outputs.length > 0 || SILENT.has(program) || editsInPlace(first)) return undefined;
  if (!rest.every((command) => FILTERS.has(command.program))) return { type: 'other' };
  if (program === 'echo') {
    const line = args
      .filter((arg) => !/^-[neE]+$/.test(arg))
      .join(' ')
      .replaceAll('\\n', '')
      .trim();
    // A line that names a loop's file is that file's heading.
    if (line === '' || /\*\.\w|\/\*/.test(line)) return undefined;
    return line.includes('$') ? { type: 'other' } : { type: 'line', hash: hashText(line) };
  }
  const isSearch = SEARCHERS.includes(program);
  const printsText = isSearch
    ? !args.some((arg) => NO_TEXT_FLAG.test(arg))
    : PRINTERS.includes(program) || SCRIPTED.includes(program);
  const searchesHere = program === 'rg' || (isSearch && args.some((arg) => /^-\w*[rR]/.test(arg)));
  const operands = listOperands(first);
  const paths = operands.length === 0 && searchesHere ? ['.'] : operands;
  if (!printsText || paths.length === 0) return { type: 'other' };
  return { type: 'files', paths: paths.map((path) => resolvePath(path, from)), isSearch, cwd: from.cwd };
}

export const isGlob = (path: string): boolean => path.includes('*') || path.includes('?');
/** The folder that a glob starts from. Any other path is given back as it is. */
export const stripGlob = (path: string): string => (isGlob(path) ? path.replace(/[\\/][^\\/]*[*?].*$/, '') : path);

export function describeFileUse(output: OutputPart[], writes: string[], cwd: string): FileUse {
  const use: FileUse = { reads: [], writes, searches: false, cwd, output };
  for (const part of output) {
    if (part.type !== 'files') continue;
    for (const path of part.paths) use.reads.push(stripGlob(path));
    use.searches ||= part.isSearch;
  }
  return use;
}

/** The files that a shell command prints or writes, as far as its words tell. */
export function filesInCommand(command: string, { cwd, home }: { cwd: string; home: string }): FileUse {
  const from = { cwd, home };
  const output: OutputPart[] = [];
  const writes: string[] = [];
  const mayUseFiles = MAY_READ.test(command.toLowerCase()) || MAY_WRITE.test(command);
  for (const pipeline of mayUseFiles ? parsePipelines(command, home) : []) {
    if (pipeline[0]?.program === 'cd') from.cwd = resolvePath(pipeline[0].args[0] ?? '~', from);
    for (const each of pipeline) for (const path of listWrites(each)) writes.push(stripGlob(resolvePath(path, from)));
    const part = describeOutput(pipeline, from);
    if (part) output.push(part);
  }
  return describeFileUse(output, writes, from.cwd);
}
