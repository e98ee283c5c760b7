import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, it } from 'vitest';
import { compileGlob, escapeGlob } from '../../src/system/glob.js';
import { indexGlobs, matchAnyGlob } from '../../src/system/glob-list.js';

const PIECES = ['a', 'b', 'ab', '.md', '*', '?', 'a*', '[ab]', '[^a]', '{a,b/a}', '@(a|ab)', '+(a|b)'];
const segment = fc.oneof(
  fc.constant('**'),
  fc.constantFrom(...PIECES),
  fc.constantFrom('*.md', 'a?b', '{a,b}*', 'a*b*'),
);
const glob = fc.array(segment, { minLength: 1, maxLength: 4 }).map((parts) => `r/${parts.join('/')}`);
const path = fc
  .array(fc.constantFrom('a', 'b', 'ab', 'aab', 'a.md', '.md'), { minLength: 1, maxLength: 4 })
  .map((parts) => `r/${parts.join('/')}`);

it("matches what picomatch, the client's own matcher, does", () => {
  // picomatch is not consistent on whether `a/**` matches `a` itself.
  const comparable = glob.filter((each) => !each.endsWith('**'));
  fc.assert(
    fc.property(comparable, path, (pattern, file) => {
      expect(compileGlob(pattern)(file)).toBe(picomatch.isMatch(file, pattern, { dot: true }));
    }),
    { numRuns: 3000 },
  );
});

it('finds through its index the same globs as by trying each', () => {
  fc.assert(
    fc.property(fc.array(glob), path, (globs, file) => {
      const wanted = globs.flatMap((each, at) => (compileGlob(each)(file) ? at : []));
      expect(indexGlobs(globs)(file).sort((a, b) => a - b)).toEqual(wanted);
    }),
    { numRuns: 500 },
  );
});

it.each([
  ['**/CLAUDE.md', '/work/app/CLAUDE.md', true],
  ['docs/**', 'docs', true],
  ['docs/**', 'docs2/a.md', false],
  ['**/!(keep)/CLAUDE.md', '/w/keep/CLAUDE.md', false],
  ['**/!(keep)/CLAUDE.md', '/w/drop/CLAUDE.md', true],
  ['app/[locale]/*', 'app/[locale]/a', true],
  [`${escapeGlob('/w/(a)*{b}')}/*`, '/w/(a)*{b}/c', true],
])('%s on %s gives %s', (pattern, file, isMatch) => {
  expect(compileGlob(pattern)(file)).toBe(isMatch);
});

// Each of these takes a backtracking matcher longer than any test may run.
it.each([
  `**/${'*?'.repeat(40)}!`,
  `${'**/a*/'.repeat(30)}!`,
  `${'+('.repeat(30)}a${')'.repeat(30)}!`,
  `${'{a,*}'.repeat(40)}!`,
  `${'@('.repeat(3000)}a)!`,
])('answers for hostile glob %#', (pattern) => {
  expect(compileGlob(pattern)(`${'aaa/'.repeat(30)}${'a'.repeat(100)}`)).toBe(false);
  expect(compileGlob(pattern)('a'.repeat(100))).toBe(false);
});

it('lets a glob with ! take files out, and match nothing by itself', () => {
  expect(['docs/a.md', 'docs/private/b.md', 'src/a.ts'].filter(matchAnyGlob(['docs/**', '!docs/private/**']))).toEqual([
    'docs/a.md',
  ]);
});
