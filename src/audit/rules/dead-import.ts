import { type DeadImport, launchFiles } from '../../memory/tree.js';
import { tryStat } from '../../system/files.js';
import { ignoredAmong } from '../../system/git.js';
import { isInside, resolvePath } from '../../system/paths.js';
import { listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';
import { joinNames, locateAt } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';
import { isShipped } from '../shipped.js';

const WRONG_START = "An import starts from its own file's folder, not from the project.";
const EVIDENCE = {
  missing: 'There is no such file. Correct the path or remove the import.',
  wrongStart: `${WRONG_START} Correcting the path will load what it means.`,
  loadedAnyway: `${WRONG_START} What it means loads already, so put the name in backticks in place of the @.`,
};

/** A shared file may import one that each person is free to have: from their home, or one that git ignores. */
function listUnintended({ tree, readFiles }: AuditContext): DeadImport[] {
  if (tree.deadImports.length === 0) return [];
  const { root, hasGit } = readFiles();
  const shared = new Set(tree.files.filter(({ scope }) => scope === 'project').map(({ path }) => path));
  const targets = tree.deadImports.map(({ target }) => target).filter((path) => hasGit && isInside(path, root));
  const ignored = ignoredAmong(targets);
  return tree.deadImports.filter(
    ({ path, spelling, target }) =>
      !(shared.has(path) && (spelling.startsWith('~/') || ignored.has(target))) && !isShipped(path, tree.project),
  );
}

export const deadImport: AuditRule = {
  name: 'dead-import',
  group: 'fix',
  find(context) {
    const { tree, where } = context;
    const loaded = new Set(launchFiles(tree).map(({ path }) => path));
    const judged = listUnintended(context).map((dead) => {
      const meant = resolvePath(dead.spelling, { cwd: tree.project, home: where.home });
      const mistake = loaded.has(meant) ? 'loadedAnyway' : 'wrongStart';
      if (tryStat(meant)) return { ...dead, cause: mistake, evidence: EVIDENCE[mistake] };
      const outermostMissing = listAncestors(dead.target).findLast((path) => !tryStat(path));
      return { ...dead, cause: outermostMissing, evidence: EVIDENCE.missing };
    });
    return [...groupBy(judged, ({ cause }) => cause).values()].map((group) => {
      const spellings = [...new Set(group.map(({ spelling }) => `@${spelling}`))];
      return {
        ...locateAt(group),
        title: `Dead ${spellings.length > 1 ? 'imports' : 'import'} ${joinNames(spellings)}`,
        evidence: group[0]?.evidence ?? '',
      };
    });
  },
};
