import { applyCut, listAllChanges } from '../../cut/apply.js';
import { maskChanges, renderChanges } from '../../cut/diff.js';
import { planSplit, type SplitChoices } from '../../cut/plan/plan-split.js';
import { forgetPreview, notePreview, requireAsPreviewed } from '../../cut/previews.js';
import { listWarnings } from '../../cut/warnings.js';
import { line, note } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { latestModel, recentWorkspace } from '../../project/workspace.js';
import { resolveLinks } from '../../system/files.js';
import { confirm, type FormatOptions, print, renderJson, screen, show } from '../../terminal/terminal.js';
import { modelWarnings } from '../../tokens/model-warnings.js';
import { describeSplit } from './view.js';

interface SplitOptions extends FormatOptions<'table' | 'json'>, SplitChoices {
  model?: string;
  apply?: boolean;
  yes?: boolean;
}

const NO_SAVING = 'What stays behind is as long as the text that moves. Choose a larger section.';
const DONE = 'Done. "memtoll undo" takes it back. After a few new sessions, "memtoll compare" shows whether it worked.';

export async function run(caller: Caller, options: SplitOptions, operands: string[]): Promise<void> {
  const { where, cwd } = caller;
  const model = options.model ?? latestModel(recentWorkspace(caller, cwd).sessions);
  const cut = planSplit(caller, operands, options, model);
  for (const { source, before } of cut.files) {
    if (options.apply) requireAsPreviewed(where, source.path, before);
    else notePreview(where, source.path, before);
  }

  const changes = listAllChanges(cut);
  const mask = await maskChanges(changes);
  const savesNothing =
    cut.savedTokens <= 0 && cut.files.some(({ source }) => source.loads === 'launch' && !source.isIndex);
  const warnings = [
    ...cut.warnings,
    ...modelWarnings(model),
    ...(savesNothing ? [NO_SAVING] : []),
    ...listWarnings(cut.files),
  ];
  if (options.format !== 'json') {
    print(`${renderChanges(changes, mask, screen().hasColor)}\n`);
    show(describeSplit(cut, warnings, mask));
  }
  const applied = options.apply === true && (await confirm('Split?', options));
  if (applied) {
    applyCut(where, resolveLinks(cwd), 'split', cut);
    for (const { source } of cut.files) forgetPreview(where, source.path);
  }

  if (options.format === 'json') {
    const files = cut.files.map(({ source, created, savedTokens, keptRules }) => ({
      path: source.path,
      loads: source.loads,
      savedTokens,
      keptRules,
      created: created.map(({ path }) => path),
    }));
    print(
      renderJson({
        applied,
        savedTokens: cut.savedTokens,
        model,
        files,
        warnings,
        diff: renderChanges(changes, mask, false),
      }),
    );
  } else if (applied) show([[line(DONE)]]);
  else if (!options.apply) show([[note('Nothing was changed. Add --apply to do it.')]]);
}
