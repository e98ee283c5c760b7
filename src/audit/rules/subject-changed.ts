import { splitLines } from '../../markdown/blocks.js';
import { isProseFile } from '../../memory/kinds.js';
import { createWritingFinder, findChanges } from '../../project/repository/history.js';
import { listMentions, listPlaces } from '../../project/repository/mentions.js';
import { readText, tryStat } from '../../system/files.js';
import { plural } from '../../system/format-numbers.js';
import { memoize } from '../../system/memoize.js';
import { baseName, isInside } from '../../system/paths.js';
import { groupBy, sum } from '../../system/statistics.js';
import { DAY_MS, formatIsoDay } from '../../system/time.js';
import { locateAt, type Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';
import { listOwnFiles } from '../stale.js';

const LONG_AFTER_MS = 60 * DAY_MS;
/** Lines added and removed, as a share of the file. Any living file changes a little. */
const REWRITTEN_SHARE = 1 / 3;

/** A pointer to a document, or to a manifest, stays true as that file changes. */
const canGoStale = (path: string): boolean => !isProseFile(path) && !/package\.json$|lock/.test(baseName(path));

export const subjectChanged: AuditRule = {
  name: 'subject-changed',
  group: 'stale',
  // A file that changed seldom makes the line about it wrong.
  isOnRequest: true,
  find(context) {
    const { root, hasGit } = context.readFiles();
    const mentions = (hasGit ? listOwnFiles(context).flatMap(listMentions) : []).flatMap((mention) => {
      if (mention.kind !== 'path' || mention.isInCode) return [];
      const subject = listPlaces(mention, context).find((path) => tryStat(path)?.isFile());
      return subject && isInside(subject, root) && canGoStale(subject) ? [{ ...mention, subject }] : [];
    });
    const bySubject = groupBy(mentions, ({ subject }) => subject);
    const changes = findChanges(root, [...bySubject.keys()]);
    const findWriting = memoize((path: string) => createWritingFinder(root, path));

    return [...bySubject].flatMap(([subject, places]): Problem[] => {
      const lineCount = splitLines(readText(subject) ?? '').length;
      const outdated = places.flatMap((place) => {
        const writtenAt = findWriting(place.path)(place.line - 1)?.at ?? tryStat(place.path)?.mtimeMs ?? Date.now();
        const later = (changes.get(subject) ?? []).filter(({ at }) => at > writtenAt + LONG_AFTER_MS);
        const changed = sum(later.map(({ lines }) => lines));
        if (!later[0] || changed < lineCount * REWRITTEN_SHARE) return [];
        const evidence = `This line dates from ${formatIsoDay(writtenAt)}. From 60 days later, ${plural(later.length, 'commit')} changed ${plural(changed, 'line')} there, last on ${formatIsoDay(later[0].at)}. Check that it still holds.`;
        return [{ ...place, evidence }];
      });
      const [first] = outdated;
      if (!first) return [];
      return [
        {
          ...locateAt(outdated),
          title: `${first.spelling} changed long after this was written`,
          evidence: first.evidence,
        },
      ];
    });
  },
};
