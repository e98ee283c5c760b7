// Where moved text may go without being published on a docs site, or hidden from the team by git.
import { join } from 'node:path';
import { listFolder, resolveLinks, tryStat } from '../../system/files.js';
import { ignoredAmong } from '../../system/git.js';
import { isInside } from '../../system/paths.js';
import { findRepository } from '../../system/repository.js';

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

export interface OwnerFolders {
  /** The folder for documents. */
  docs: string;
  /** Whether git would leave out a new rule or skill, while it shares the file that points to it. */
  isClaudeIgnored: boolean;
}

export function inspectOwner(owner: string): OwnerFolders {
  const makeProbe = (folder: string): string => join(owner, folder, 'notes.md');
  const choices = [...(isDocsTaken(owner) ? [] : ['docs']), '.claude/docs', 'agent-docs'];
  const extensions = ['.claude/rules', '.claude/skills/notes'].map(makeProbe);
  const main = join(owner, 'CLAUDE.md');
  const ignored = findRepository(owner)
    ? ignoredAmong(owner, [...choices.map(makeProbe), ...extensions, main])
    : new Set();
  const matchesMain = (path: string): boolean => ignored.has(path) === ignored.has(main);
  return {
    docs: join(owner, choices.find((folder) => matchesMain(makeProbe(folder))) ?? (choices[0] as string)),
    isClaudeIgnored: !ignored.has(main) && extensions.some((path) => ignored.has(path)),
  };
}
