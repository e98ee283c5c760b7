// The one glob matcher. A glob can come from any repository, and as a regular expression it could backtrack for hours.
// Here each piece of a glob takes all the offsets reached so far and gives those that it reaches, so nothing is tried twice.
import { findOrCompute } from './memoize.js';

type Offsets = Set<number>;
type GlobPiece = (path: string, from: Offsets) => Offsets;

/** Past this many groups such as `{a,b}` or `!(a)`, the rest of a glob is plain text. */
const MAX_GROUPS = 50;
const TOKEN = /\\.|(?<=^|[/{,(|])\*\*\/|(?:^|\/)\*\*(?=$|[,}|)])|[@?!+*]\(|\*+|\[[!^]?\]?[^\]/]*\]|./gsu;

const runAll = (pieces: readonly GlobPiece[], path: string, from: Offsets): Offsets =>
  pieces.reduce((offsets, piece) => (offsets.size > 0 ? piece(path, offsets) : offsets), from);

const fromEach =
  (reach: (path: string, at: number) => Iterable<number>): GlobPiece =>
  (path, from) =>
    new Set([...from].flatMap((at) => [...reach(path, at)]));

const either =
  (choices: readonly GlobPiece[]): GlobPiece =>
  (path, from) =>
    new Set(choices.flatMap((each) => [...each(path, from)]));

const text = (wanted: string): GlobPiece =>
  fromEach((path, at) => (path.startsWith(wanted, at) ? [at + wanted.length] : []));

const character = (isWanted: (found: string) => boolean): GlobPiece =>
  fromEach((path, at) => (at < path.length && path[at] !== '/' && isWanted(path[at] as string) ? [at + 1] : []));

/** Zero or more times. */
const repeat =
  (piece: GlobPiece): GlobPiece =>
  (path, from) => {
    const reached = new Set(from);
    for (const at of reached) for (const next of piece(path, new Set([at]))) reached.add(next);
    return reached;
  };

const NOTHING = text('');
const NAME = repeat(character(() => true));
const FOLDERS = repeat(fromEach((path, at) => (path.includes('/', at) ? [path.indexOf('/', at) + 1] : [])));
const ANYTHING: GlobPiece = (path, from) => NAME(path, FOLDERS(path, from));

/** Brackets also stand for themselves, as in `app/[locale]`. */
function compileClass(token: string): GlobPiece {
  const isNegated = /^\[[!^]/.test(token);
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  const holds = (found: string): boolean => ranges.some(([, low = '', high = low]) => low <= found && found <= high);
  return either([character((found) => holds(found) !== isNegated), text(token)]);
}

function compileGroup(opener: string, choices: readonly GlobPiece[]): GlobPiece {
  if (opener === '{' || opener === '@(') return either(choices);
  if (opener === '?(') return either([NOTHING, ...choices]);
  // The others try their choices from one offset at a time. Answers are kept, or nesting would multiply the work.
  const known = new Map<string, Offsets>();
  const reach = (path: string, at: number): Offsets =>
    findOrCompute(known, 10_000, `${at} ${path}`, () => either(choices)(path, new Set([at])));
  if (opener === '!(')
    return fromEach((path, at) => [...NAME(path, new Set([at]))].filter((end) => !reach(path, at).has(end)));
  const more = repeat(fromEach(reach));
  return opener === '*(' ? more : (path, from) => more(path, fromEach(reach)(path, from));
}

function compileToken(token: string): GlobPiece {
  if (token === '**/') return FOLDERS;
  if (token === '**') return ANYTHING;
  if (token === '/**') return either([NOTHING, (path, from) => ANYTHING(path, text('/')(path, from))]);
  if (token.startsWith('*')) return NAME;
  if (token === '?') return character(() => true);
  return /^\[.+\]$/s.test(token) ? compileClass(token) : text(token.replace(/^\\(?=.)/s, ''));
}

/** Compiles tokens up to one of `stops`, and takes them off the end of `rest`. */
function compileSequence(rest: string[], stops: string, groups: { left: number }): GlobPiece {
  const pieces: GlobPiece[] = [];
  while (rest.length > 0 && !stops.includes(rest.at(-1) as string)) {
    const token = rest.pop() as string;
    const [separator, closer] = token === '{' ? ',}' : /^[@?!+*]\($/.test(token) ? '|)' : '';
    if (!closer || groups.left-- <= 0 || !rest.includes(closer)) {
      pieces.push(compileToken(token));
      continue;
    }
    const choices = [compileSequence(rest, separator + closer, groups)];
    while (rest.pop() === separator) choices.push(compileSequence(rest, separator + closer, groups));
    pieces.push(compileGroup(token, choices));
  }
  return (path, from) => runAll(pieces, path, from);
}

/** Paths have forward slashes. Wildcards match names that start with a dot too. */
export function compileGlob(glob: string): (path: string) => boolean {
  const whole = compileSequence((glob.match(TOKEN) ?? []).reverse(), '', { left: MAX_GROUPS });
  return (path) => whole(path, new Set([0])).has(path.length);
}

export const escapeGlob = (path: string): string => path.replace(/[\\*?[\](){}!]/g, '\\$&');
