// What the user should know before a cut: who else it affects, and what it fails to save.
import { basename, dirname, join } from 'node:path';
import { readText, resolveLinks, tryStat } from '../system/files.js';
import { formatEstimate, plural } from '../system/format-numbers.js';
import { ignoredAmong } from '../system/git.js';
import { memoize } from '../system/memoize.js';
import { isInside, relativeTo } from '../system/paths.js';
import { findRepository } from '../system/repository.js';
import { groupBy } from '../system/statistics.js';
import type { FileCut } from './edit/edit.js';
import type { Source } from './edit/source.js';

const OTHER_AGENTS_FILES = [
  'AGENTS.md',
  'GEMINI.md',
  '.cursorrules',
  '.windsurfrules',
  '.github/copilot-instructions.md',
];
/** A longer file has instructions of its own, and only mentions the other. */
const MAX_STUB_BYTES = 1500;

/** The file through which other agents read this one. They follow a pointer, but load no skill or rule of Claude's. */
export function findOtherReader({ path, owner, scope }: Source): string | undefined {
  const real = resolveLinks(path);
  if ([path, real].some((each) => basename(each) === 'AGENTS.md')) return 'AGENTS.md';
  if (scope !== 'project' || basename(path) !== 'CLAUDE.md') return undefined;
  return OTHER_AGENTS_FILES.find((name) => {
    const other = join(owner, name);
    const isSameFile =
      resolveLinks(other) === real || (tryStat(other)?.ino === tryStat(path)?.ino && (tryStat(other)?.nlink ?? 0) > 1);
    return isSameFile || readText(other, MAX_STUB_BYTES)?.includes('CLAUDE.md');
  });
}

function warnOfSharing({ source, created }: FileCut): string[] {
  const { path, owner, scope } = source;
  const name = relativeTo(path, owner);
  const real = resolveLinks(path);
  const reader = findOtherReader(source);
  const isClaudeOnly = created.some((file) => /[\\/](?:rules|skills)[\\/]/.test(relativeTo(file.path, dirname(owner))));
  const linkCount = tryStat(path)?.nlink ?? 1;
  return [
    scope === 'user' && `${path} loads in every project, so this changes them all.`,
    real !== join(resolveLinks(dirname(path)), basename(path)) &&
      (isInside(real, resolveLinks(owner))
        ? `${name} is a link to ${relativeTo(real, resolveLinks(owner))}, which is the file that changes.`
        : `${name} is a link to ${real}. Whoever else uses that file gets the pointers, but not the new files.`),
    linkCount > 1 && `${name} has ${plural(linkCount - 1, 'other hard link')}, which will change with it.`,
    reader &&
      `Other agents read ${name}${reader === name ? ' too' : ` through ${reader}`}. ${isClaudeOnly ? "They will not load Claude's skills or rules; a document serves them all." : 'They get the same pointers.'}`,
  ].filter((warning) => typeof warning === 'string');
}

/** Moved text should be shared with a team exactly when its source is. */
function warnOfGit(cuts: readonly FileCut[]): string[] {
  const findRoot = memoize((owner: string) => findRepository(owner)?.root ?? '');
  return [...groupBy(cuts, ({ source }) => findRoot(source.owner))].flatMap(([root, group]) => {
    if (root === '') return [];
    const paths = group.flatMap(({ source, created }) => [source.path, ...created.map(({ path }) => path)]);
    const ignored = ignoredAmong(
      root,
      paths.filter((path) => isInside(path, root)),
    );
    return group.flatMap(({ source, created }) => {
      const isPrivate = ignored.has(source.path) || source.scope === 'local';
      const problem = isPrivate
        ? 'holds private text and git does not ignore it. Add it to .gitignore.'
        : 'is ignored by git, so others would get the pointer without it.';
      return created
        .filter(({ path }) => ignored.has(path) !== isPrivate)
        .map(({ path }) => `${relativeTo(path, root)} ${problem}`);
    });
  });
}

function warnOfSaving({ source, savedTokens, cutLines }: FileCut): string[] {
  const name = basename(source.path);
  if (cutLines)
    return [
      `${name} still overflows by ${plural(cutLines, 'line')}: hidden lines move up, so little is saved yet. Move more.`,
    ];
  if (source.loads !== 'launch')
    return [
      `${name} does not load at launch here. It is ${formatEstimate(savedTokens)} tokens smaller whenever it is read.`,
    ];
  return [];
}

export const listWarnings = (cuts: readonly FileCut[]): string[] => [
  ...cuts.flatMap((cut) => [...warnOfSaving(cut), ...warnOfSharing(cut)]),
  ...warnOfGit(cuts),
];
