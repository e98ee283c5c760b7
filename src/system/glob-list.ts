// Matches a path against many globs, in a time that does not grow with their number.
import { compileGlob } from './glob.js';
import { withSlashes } from './paths.js';
import { groupBy } from './statistics.js';

const KEY_CHARACTERS = 4;

const listKeys = (text: string): string[] =>
  Array.from({ length: text.length - KEY_CHARACTERS + 1 }, (_, at) => text.slice(at, at + KEY_CHARACTERS));

/** Pieces of text that every match of the glob holds. */
const listRequiredKeys = (glob: string): string[] =>
  glob
    .replace(/\\.|(?:\{|[@?!+*]\().*[)}]|\[.*\]/gs, '*')
    .split(/\/?\*+\/?|\?/)
    .flatMap(listKeys);

/** Gives the places of the globs that match a path. A glob is tried only on paths that hold its rarest piece of text. */
export function indexGlobs(globs: readonly string[]): (path: string) => number[] {
  const required = globs.map(listRequiredKeys);
  const uses = groupBy(required.flat(), (key) => key);
  const findRarest = (keys: readonly string[] = []): string | undefined =>
    keys.toSorted((a, b) => Number(uses.get(a)?.length) - Number(uses.get(b)?.length))[0];
  const tests = globs.map((glob, at) => ({ at, matches: compileGlob(glob) }));
  const byKey = groupBy(tests, ({ at }) => findRarest(required[at]));
  return (path) =>
    [undefined, ...new Set(listKeys(path))]
      .flatMap((key) => byKey.get(key) ?? [])
      .flatMap(({ at, matches }) => (matches(path) ? at : []));
}

/** True for a path that some glob matches, unless one that starts with `!` does. */
export function matchAnyGlob(globs: readonly string[]): (path: string) => boolean {
  const isException = globs.map((glob) => /^!(?!\()/.test(glob));
  const findMatches = indexGlobs(globs.map((glob, at) => glob.slice(isException[at] ? 1 : 0)));
  return (path) => {
    const matches = globs.length > 0 ? findMatches(withSlashes(path)) : [];
    return matches.length > 0 && !matches.some((at) => isException[at]);
  };
}
