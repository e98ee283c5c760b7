import { applyCut } from '../../cut/apply.js';
import { buildCut } from '../../cut/build-cut.js';
import { type Cut, RefusedMove } from '../../cut/cut.js';
import { maskChanges, renderChanges } from '../../cut/diff.js';
import type { EditableProject } from '../../cut/editable-project.js';
import { planSplit, type SplitChoices } from '../../cut/plan/plan-split.js';
import type { PlanMove } from '../../cut/plan/schema.js';
import { notePreview, requireAsPreviewed } from '../../cut/previews.js';
import { line, note } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { findProjectRoot, listProjectWarnings, type Project } from '../../project/project.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { confirm, type FormatOptions, print, renderJson, screen, show } from '../../terminal/terminal.js';
import { describeSplit } from './view.js';

interface SplitOptions extends FormatOptions<'table' | 'json'>, SplitChoices {
  apply?: boolean;
  yes?: boolean;
}

const NO_SAVING = 'What stays behind is as long as the text that moves. Choose a larger section.';
function describeDone({ root, folder, where }: Project, { cwd }: Caller): string {
  const place = root === findProjectRoot(resolveLinks(cwd), where.home) ? '' : ` in ${folder}`;
  return `Done. "memtoll undo"${place} takes it back. After a few new sessions, "memtoll compare" shows whether it worked.`;
}

/** The user wrote no plan, so a refusal names no move of one. */
function buildOrExplain(project: EditableProject, moves: readonly PlanMove[]): Cut {
  try {
    return buildCut(project, moves);
  } catch (error) {
    throw error instanceof RefusedMove ? new MemtollError(error.reason) : error;
  }
}

export async function run(caller: Caller, options: SplitOptions, operands: string[]): Promise<void> {
  const { project, moves } = planSplit(caller, operands, options);
  const cut = buildOrExplain(project, moves);
  for (const { file } of cut.files) (options.apply ? requireAsPreviewed : notePreview)(caller.where, file);
  const { changes } = cut;
  const mask = await maskChanges(changes);
  const savesNothing =
    cut.savedTokens <= 0 && cut.files.some(({ file: { source } }) => source.loads === 'launch' && !source.isIndex);
  const warnings = [...listProjectWarnings(project), ...(savesNothing ? [NO_SAVING] : []), ...cut.warnings];
  if (options.format !== 'json') {
    print(`${renderChanges(changes, mask, screen().hasColor)}\n`);
    show(describeSplit(cut, warnings, mask));
  }
  const applied = options.apply === true && (await confirm('Split?', options));
  if (applied) applyCut(project, 'split', cut);

  if (options.format === 'json') {
    const files = cut.files.map(({ file: { source }, moved, savedTokens, keptRules }) => ({
      path: source.path,
      loads: source.loads,
      savedTokens,
      keptRules,
      created: [...new Set(moved.map(({ destination }) => destination))],
    }));
    print(
      renderJson({
        applied,
        savedTokens: cut.savedTokens,
        model: project.model,
        files,
        warnings,
        diff: renderChanges(changes, mask, false),
      }),
    );
  } else if (applied) show([[line(describeDone(project, caller))]]);
  else if (!options.apply) show([[note('Nothing was changed. Add --apply to do it.')]]);
}
