import { linkedPathsIn } from '../../markdown/links.js';
import { listProseLines } from '../../markdown/outline.js';
import type { ParsedFile } from '../../project/repository/mentions.js';
import { tryStat } from '../../system/files.js';
import { parentFolder, resolvePath } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';
import { bundleMany, joinNames, locateAt, type Problem } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';

function findInIndex(index: ParsedFile, { tree, where }: AuditContext): Problem[] {
  const exists = (link: string): boolean =>
    [parentFolder(index.path), tree.project].some((cwd) => tryStat(resolvePath(link, { cwd, home: where.home })));
  const dead = listProseLines(index).flatMap(({ at, text }) =>
    linkedPathsIn(text)
      .filter((link) => /\.\w+$/.test(link) && !exists(link))
      .map((link) => ({ path: index.path, line: at + 1, link })),
  );
  return bundleMany([...groupBy(dead, ({ link }) => link)]).map((bundle) => ({
    ...locateAt(bundle.flatMap(([, places]) => places)),
    title: `Dead ${bundle.length > 1 ? 'links' : 'link'} to ${joinNames(bundle.map(([link]) => link))}`,
    evidence: 'The index links to what does not exist. Correct the link or remove the line.',
  }));
}

export const deadLink: AuditRule = {
  name: 'dead-link',
  group: 'fix',
  find: (context) =>
    context.loaded.filter(({ kind }) => kind === 'index').flatMap((file) => findInIndex(file, context)),
};
