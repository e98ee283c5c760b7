// Everything that trim knows about a project's launch files, gathered once.
import { launchFiles } from '../../memory/tree.js';
import type { Workspace } from '../../project/workspace.js';
import { MemtollError } from '../../system/errors.js';
import type { Source } from '../edit/source.js';
import { findExclusion } from '../plan/exclude.js';
import { findObstacle, type Project, resolveSpelling, spellPath } from '../plan/project.js';
import type { PlanMove } from '../plan/schema.js';
import { proposeExclusions } from './copies.js';
import { findSmallestMove, type Judged, judgeSections } from './judge.js';
import { type JudgedFile, measureUse, type SectionUse } from './usage.js';

export interface Survey {
  project: Project;
  /** The launch files that a plan may change. */
  files: JudgedFile[];
  uses: Map<Judged, SectionUse>;
  exclusions: PlanMove[];
  /** Names each launch file that is left alone, and why. */
  warnings: string[];
}

/** Files too short to yield a move are passed over, unless `wantsAll`. */
export function surveyProject(project: Project, workspace?: Workspace, wantsAll: boolean = false): Survey {
  const exclusions = proposeExclusions(project);
  const excluded = new Set(
    exclusions.flatMap(({ file }) => findExclusion(project, resolveSpelling(project, file))?.files ?? []),
  );
  const warnings: string[] = [];
  const files = launchFiles(project.tree).flatMap(({ path, raw, importedBy }): JudgedFile[] => {
    const leaveAlone = (why: string): [] => {
      warnings.push(`${spellPath(project, path)} ${why}`);
      return [];
    };
    const isShort = Buffer.byteLength(raw) < findSmallestMove(path) && !importedBy && !raw.includes('@');
    if (excluded.has(path) || (isShort && !wantsAll)) return [];
    const obstacle = findObstacle(project, project.sources.get(path) as Source);
    if (obstacle) return leaveAlone(`${obstacle}, so trim leaves it alone.`);
    try {
      const file = project.open(path);
      if (file.encoding.startsWith('utf16'))
        return leaveAlone('is UTF-16, which Claude Code misreads. Save it as UTF-8 and trim again.');
      if (file.outline.lines.length === 1 && /\r./.test(file.text))
        return leaveAlone('ends its lines with CR alone. Save it with LF or CRLF and trim again.');
      return [{ file, sections: judgeSections(file, project.where.home) }];
    } catch (error) {
      if (error instanceof MemtollError) return leaveAlone(`is left alone. ${error.message}`);
      throw error;
    }
  });
  return { project, files, exclusions, warnings, uses: workspace ? measureUse(project, files, workspace) : new Map() };
}
