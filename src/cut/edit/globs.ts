// The client matches a rule's globs against paths from the folder that holds its .claude, as .gitignore does.
import { isAbsolute, join } from 'node:path';
import { parseRuleScope } from '../../memory/rule-scope.js';
import { readProjectFiles } from '../../project/repository/files.js';
import { MemtollError } from '../../system/errors.js';
import { tryStat } from '../../system/files.js';
import { isInside, relativeTo, withSlashes } from '../../system/paths.js';
import type { Source } from './source.js';

function normalizeGlob(typed: string, base: string, cwd: string): string {
  const glob = withSlashes(typed).replace(/^(?:\.\/)+/, '');
  const exists = (folder: string, pattern: string): boolean => {
    const fixedPart = /^[^*?[{]*(?:\/|$)/.exec(pattern)?.[0] ?? '';
    return /[^/]/.test(fixedPart) && tryStat(join(folder, fixedPart)) !== undefined;
  };
  const resolveGlob = (): string => {
    if (isAbsolute(glob)) return !isInside(glob, base) && exists(base, glob) ? join(base, glob) : glob;
    const startsFromCwd =
      !exists(base, glob) && (exists(cwd, glob) || (isInside(join(cwd, glob), base) && !isInside(cwd, base)));
    return join(startsFromCwd ? cwd : base, glob);
  };
  const path = resolveGlob();
  if (!isInside(path, base) || /^[~!]/.test(glob))
    throw new MemtollError(
      `A rule in ${base} can never match "${typed}". Give a glob inside that folder, as in "src/api/**".`,
    );
  const inside = relativeTo(path, base).replace(/\/$/, '');
  if (/[@+!?*]\(|\[!/.test(inside))
    throw new MemtollError(
      `Claude Code never matches a pattern such as "${typed}". List the choices, as in "*.{ts,tsx}".`,
    );
  const whole = glob.endsWith('/') || tryStat(path)?.isDirectory() ? `${inside}/**`.replace(/^\//, '') : inside;
  // Bare brackets are a choice of characters, so a name such as [locale] must be spelled [[]locale]. A leading # is a comment.
  const isName = (bracketed: string): boolean =>
    /^\[[.\w]{4,}\]$/.test(bracketed) || readProjectFiles(base).files.some((file) => file.includes(bracketed));
  return whole
    .replace(/(?<!\[\[?\]?)(?!\[\[\])\[+[^\]/]+\]+/g, (found) => (isName(found) ? found.replaceAll('[', '[[]') : found))
    .replace(/^#/, '[#]');
}

/** Spells globs as the client matches them, and refuses those that would match nothing or everything. */
export function normalizeGlobs(typed: readonly string[], source: Source, cwd: string): string[] {
  if (source.isIndex) throw new MemtollError('Text from MEMORY.md moves to a topic file, not to a rule with paths.');
  const globs = typed
    .flatMap((entry) => entry.split(/,(?![^{]*\})/))
    .map((glob) => glob.trim())
    .filter((glob) => glob !== '')
    .map((glob) => normalizeGlob(glob, source.scope === 'user' ? cwd : source.owner, cwd));
  if (!parseRuleScope(`---\npaths: ${JSON.stringify(globs)}\n---\n`).globs)
    throw new MemtollError(
      `A rule with paths "${typed.join(' ')}" loads at every launch. Name the files it is for, as in "src/api/**".`,
    );
  return globs;
}
