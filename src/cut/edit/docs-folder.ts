// Where moved text may go without being published on a docs site, or hidden from the team by git.
import { join } from 'node:path';
import { listFolder, resolveLinks, tryStat } from '../../system/files.js';
import { ignoredAmong, isTracked } from '../../system/git.js';
import { findOrCompute, memoize } from '../../system/memoize.js';
import { isInside } from '../../system/paths.js';
import { findClaudeFolder, type Source } from './source.js';

/** Files beside `docs/` that make a site of it. */
const SITE_BESIDE_DOCS =
  /^(?:mkdocs\.ya?ml|zensical\.toml|docusaurus\.config\.\w+|\.readthedocs\.ya?ml|\.gitbook\.ya?ml|book\.toml|docfx\.json|_config\.yml|retype\.yml|_quarto\.yml|docs\.json|mint\.json)$/i;
/** Files in `docs/` that do, or that show it to be another repository. */
const SITE_IN_DOCS =
  /^(?:conf\.py|make\.jl|index\.(?:html|mdx?|rst)|CNAME|\.nojekyll|\.vitepress|\.vuepress|_sidebar\.md|SUMMARY\.md|package\.json|Gemfile|Makefile|(?:hugo|config)\.(?:toml|ya?ml)|astro\.config\.\w+|\.git)$/i;

function isDocsTaken(owner: string): boolean {
  const docs = join(owner, 'docs');
  const stats = tryStat(docs);
  if (stats && !(stats.isDirectory() && isInside(resolveLinks(docs), resolveLinks(owner)))) return true;
  return (
    listFolder(owner).some(({ name }) => SITE_BESIDE_DOCS.test(name)) ||
    listFolder(docs).some(({ name }) => SITE_IN_DOCS.test(name) || SITE_BESIDE_DOCS.test(name))
  );
}

/** memtoll makes this folder for private text where git would otherwise take it, with a .gitignore of its own. */
export const PRIVATE_FOLDER = 'private-memory';

export interface DestinationFolders {
  docs: string;
  rules: string;
  /** Git ignores the source, or will be told to. */
  isPrivate: boolean;
  /** Git would leave out a new rule or skill, while it shares the file that points to it. */
  isClaudeIgnored: boolean;
}

function listDocsChoices({ isIndex, scope, owner, linkedFolder }: Source): string[] {
  if (isIndex) return [owner];
  if (scope === 'user' || linkedFolder) return [join(linkedFolder ?? owner, 'docs')];
  return [...(isDocsTaken(owner) ? [] : ['docs']), '.claude/docs', 'agent-docs'].map((name) => join(owner, name));
}

/** Moved text is shared exactly when its source is. Git is asked only once a file is about to be cut. */
export function createFolderFinder(sources: readonly Source[]): (source: Source) => DestinationFolders {
  const listIgnored = memoize<void, Set<string>>(() => ignoredAmong(sources.map(({ path }) => path)));
  const known = new Map<string, DestinationFolders>();
  return (source) => {
    const { path, owner, scope, isIndex, linkedFolder } = source;
    const isPrivate = listIgnored().has(path) || (scope === 'local' && !isTracked(path));
    return findOrCompute(known, Number.POSITIVE_INFINITY, [owner, scope, linkedFolder, isPrivate].join('\n'), () => {
      const [claude, choices] = [findClaudeFolder(source), listDocsChoices(source)];
      const [rules, skill] = [join(claude, 'rules'), join(claude, 'skills', 'notes')];
      const ignored = ignoredAmong([...choices, rules, skill].map((folder) => join(folder, 'notes.md')));
      const fits = (folder: string): boolean => ignored.has(join(folder, 'notes.md')) === isPrivate;
      const otherDocs = isPrivate ? join(linkedFolder ?? (isIndex ? owner : claude), PRIVATE_FOLDER) : choices[0];
      return {
        docs: choices.find(fits) ?? (otherDocs as string),
        rules: isPrivate && !fits(rules) ? join(rules, PRIVATE_FOLDER) : rules,
        isPrivate,
        isClaudeIgnored: !isPrivate && !(fits(rules) && fits(skill)),
      };
    });
  };
}
