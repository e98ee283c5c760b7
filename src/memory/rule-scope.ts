import { splitFrontMatter } from '../markdown/front-matter.js';
import { parseFrontMatter } from './front-matter-fields.js';

/** The client's matcher refuses a much longer glob. */
export const MAX_GLOB_CHARACTERS = 10_000;

export interface RuleScope {
  /** Absent when the rule loads at launch. */
  globs?: string[];
  /** Why front matter that seems meant to scope the rule does not. */
  mistake?: string;
}

const listGlobs = (paths: unknown): string[] =>
  [paths]
    .flat()
    .flatMap((entry) => (typeof entry === 'string' ? entry.split(/,(?![^{]*\})/) : []))
    .map((glob) => glob.trim())
    .filter((glob) => glob !== '');

/** The client matches nothing with a glob that starts with `./` or `../`, and one with `!` only takes matches away. */
export const isLiveGlob = (glob: string): boolean => !/^(?:\.\.?\/|!)/.test(glob) && glob.length <= MAX_GLOB_CHARACTERS;

export function parseRuleScope(raw: string): RuleScope {
  const { frontMatter } = splitFrontMatter(raw);
  if (frontMatter === undefined) {
    return /^\s*(?:<!--[\s\S]*?-->\s*)?---\s*\npaths:/.test(raw)
      ? { mistake: 'its front matter must start on line 1 and end with ---' }
      : {};
  }
  const fields = parseFrontMatter(frontMatter);
  if (!fields)
    return /^paths:/m.test(frontMatter)
      ? { mistake: 'its front matter is not valid YAML; put each glob in quotes' }
      : {};
  const globs = listGlobs(fields.paths);
  if (globs.some((glob) => !/^(?:\*\*)?(?:\/\*\*)?$/.test(glob))) return { globs };
  if ('paths' in fields)
    return {
      mistake:
        globs.length > 0
          ? '"paths: **" means every file; name the files it is for'
          : '"paths" is empty; name the files it is for',
    };
  const misnamed = ['globs', 'path', 'glob', 'applyTo', 'Paths'].find((key) => listGlobs(fields[key]).length > 0);
  return misnamed && fields.alwaysApply !== true
    ? { mistake: `Claude Code ignores "${misnamed}:"; rename it to "paths:"` }
    : {};
}
