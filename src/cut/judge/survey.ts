// Everything that trim knows about a project's launch files, gathered once.

import type { MemoryFile } from '../../memory/tree.js';
import { MemtollError } from '../../system/errors.js';
import type { Source } from '../edit/source.js';
import type { EditableProject } from '../editable-project.js';
import { findReasonToSpare, listPaidFiles, resolveSpelling, spellPath } from '../editable-project.js';
import { findExclusion } from '../plan/exclude.js';
import type { PlanMove } from '../plan/schema.js';
import { proposeExclusions } from './copies.js';
import { findSmallestMove, judgeSections } from './judge.js';
import type { Judged } from './judged.js';
import { type JudgedFile, measureUse, type SectionUse } from './usage.js';

export interface Survey {
  project: EditableProject;
  /** The launch files that a plan may change. */
  files: JudgedFile[];
  uses: Map<Judged, SectionUse>;
  exclusions: PlanMove[];
  /** Names each launch file that is left alone, and why. */
  warnings: string[];
}

/** Files too short to yield a move are passed over, unless `wantsAll`. `scope` takes only the user's own files, or only the rest. */
export function surveyProject(
  project: EditableProject,
  { wantsAll = false, scope }: { wantsAll?: boolean; scope?: 'user' | 'project' } = {},
): Survey {
  const isWanted = (file: Pick<MemoryFile, 'scope'>): boolean =>
    !scope || (file.scope === 'user') === (scope === 'user');
  const exclusions = isWanted({ scope: 'project' }) ? proposeExclusions(project) : [];
  const excluded = new Set(
    exclusions.flatMap(({ file }) => findExclusion(project, resolveSpelling(project, file))?.files ?? []),
  );
  const warnings: string[] = [];
  const files = listPaidFiles(project)
    .filter(isWanted)
    .flatMap(({ path, raw, importedBy }): JudgedFile[] => {
      const leaveAlone = (why: string): [] => {
        warnings.push(`${spellPath(project, path)} ${why}`);
        return [];
      };
      const isShort = Buffer.byteLength(raw) < findSmallestMove(path) && !importedBy && !raw.includes('@');
      if (excluded.has(path) || (isShort && !wantsAll)) return [];
      const obstacle = findReasonToSpare(project, project.sources.get(path) as Source);
      if (obstacle) return leaveAlone(`${obstacle}, so trim leaves it alone.`);
      try {
        const file = project.open(path);
        if (file.outline.lines.length === 1 && /\r./.test(file.text))
          return leaveAlone('ends its lines with CR alone. Save it with LF or CRLF and trim again.');
        return [{ file, sections: judgeSections(file, project.where.home) }];
      } catch (error) {
        if (error instanceof MemtollError) return leaveAlone(`is left alone. ${error.message}`);
        throw error;
      }
    });
  return { project, files, exclusions, warnings, uses: measureUse(project, files) };
}
