import { extname } from 'node:path';
import { tryStat } from '../../system/files.js';
import { ignoredAmong } from '../../system/git.js';
import { memoize } from '../../system/memoize.js';
import { isInside } from '../../system/paths.js';
import { listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';
import { formatIsoDay } from '../../system/time.js';
import { joinNames, locateAt, type Problem } from '../finding.js';
import type { AuditContext, AuditedFile, AuditRule } from '../rule.js';
import { isMostlyEnglish, isUnderstood } from '../stale/excuses.js';
import { findRemovals, type Removal, readLineTimes } from '../stale/git-history.js';
import { CODE_FILE, DOCUMENT, listMentions, type Mention } from '../stale/mentions.js';
import type { ProjectFiles } from '../stale/project-files.js';
import { isExcused, isInDoubt } from '../stale/surroundings.js';

interface Missing extends Mention {
  target: string;
  /** The outermost folder that is missing with it, or else the target itself. */
  cause: string;
}

/** Hidden and local files are often one person's own, and `.claude` is often that of whoever installs the project. */
const PERSONAL = /\.local\.|(?:^|\/)\.(?!github\/)\w/;

/** Without git's word that a path once existed, only source and documents in this project's own folders count. */
function shouldExist({ spelling }: Mention, project: ProjectFiles): boolean {
  const folder = /^(?:\.+\/)*([^/]+)\/./.exec(spelling)?.[1];
  // Programs write data files as they run, and a name without an extension may be a branch or a package.
  const isSource = CODE_FILE.test(spelling) || DOCUMENT.test(spelling) || spelling.endsWith('/');
  return isSource && folder !== undefined && project.hasEnding(folder) && !PERSONAL.test(spelling);
}

/** Mentions of what is nowhere in the project, and is not kept out of it on purpose. */
function listAbsent(context: AuditContext, exists: (path: string) => boolean): Mention[] {
  const project = context.readFiles();
  const absent = listMentions(context)
    .filter(({ spelling, candidates }) => !project.hasEnding(spelling) && !candidates.some(exists))
    .filter(
      ({ file, line, spelling, candidates }) =>
        !candidates.some(project.isOutOfSight) && !isExcused(file, line, spelling),
    )
    .map((mention) => ({ ...mention, candidates: mention.candidates.filter((path) => isInside(path, project.root)) }));
  // Git knows that a path is a folder only by its final slash.
  const spellForGit = ({ candidates }: Mention): string[] => candidates.flatMap((path) => [path, `${path}/`]);
  const ignored = ignoredAmong(project.hasGit ? [...new Set(absent.flatMap(spellForGit))] : []);
  return absent.filter((each) => each.candidates.length > 0 && !spellForGit(each).some((path) => ignored.has(path)));
}

function describeRemoval(removal: Removal | undefined, isFolder: boolean, { label }: AuditContext): string {
  if (!removal) return 'Nothing in the project has that path.';
  const { commit, renamedTo } = removal;
  if (!commit) return 'It is in the last commit, and has been deleted or moved since.';
  const fileChange = renamedTo ? `it moved to ${label(renamedTo)}` : 'it deleted';
  return `Git shows ${isFolder && !renamedTo ? 'its last file deleted or moved' : fileChange} on ${formatIsoDay(commit.at)} (${commit.id}).`;
}

function describe(group: readonly Missing[], removals: ReadonlyMap<string, Removal>, context: AuditContext): Problem {
  const { spelling, target, cause } = group[0] as Missing;
  if (group.every((each) => each.target === target))
    return {
      ...locateAt(group),
      title: `${spelling} does not exist`,
      evidence: describeRemoval(removals.get(target), !extname(spelling), context),
    };
  const spellings = [...new Set(group.map((each) => each.spelling))];
  return {
    ...locateAt(group),
    title: `${context.label(cause)}/ does not exist`,
    evidence: `Memory names ${joinNames(spellings)}. ${describeRemoval(removals.get(cause), true, context)}`,
  };
}

export const missingPath: AuditRule = {
  name: 'missing-path',
  group: 'stale',
  find(context) {
    const project = context.readFiles();
    const exists = memoize((path: string) => tryStat(path) !== undefined);
    const findCause = (path: string): string => listAncestors(path).findLast((each) => !exists(each)) ?? path;
    const countMissing = (path: string): number => path.length - findCause(path).length;
    const pickNearest = (paths: readonly string[]): string =>
      paths.reduce((best, path) => (countMissing(path) < countMissing(best) ? path : best));
    const absent = listAbsent(context, exists);
    const asked = absent.flatMap(({ candidates }) => [...candidates, ...candidates.map(findCause)]);
    const removals = findRemovals(project.root, project.hasGit ? asked : []);
    // A folder of memory files alone says nothing of what the project holds.
    const hasCode = project.files.some((path) => CODE_FILE.test(path) && !/[\\/]\.claude[\\/]/.test(path));
    const isEnglish = memoize((file: AuditedFile) => isMostlyEnglish(file.raw));
    const lineTimes = memoize((path: string) => readLineTimes(project.root, path));

    const missing = absent.flatMap((mention): Missing[] => {
      const { file, line, candidates } = mention;
      const removed = candidates.find((path) => removals.has(path));
      if (!removed && !(hasCode && shouldExist(mention, project) && !isInDoubt(file, line))) return [];
      // In a language whose excuses are not known, only a line older than the removal is surely out of date.
      const removedAt = removed && removals.get(removed)?.commit?.at;
      const isOlder = (): boolean => Boolean(removedAt) && Number(lineTimes(file.path)[line - 1]) < Number(removedAt);
      if (!isUnderstood(file.lines[line - 1] ?? '', () => isEnglish(file)) && !isOlder()) return [];
      const target = removed ?? pickNearest(candidates);
      return [{ ...mention, target, cause: findCause(target) }];
    });
    return [...groupBy(missing, ({ cause }) => cause).values()].map((group) => describe(group, removals, context));
  },
};
