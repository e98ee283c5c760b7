import { dirname } from 'node:path';
import { applyUninstall, listOtherInstalls } from '../../../install/apply.js';
import { parseSettings } from '../../../install/entries.js';
import { listEmbeddingEntries } from '../../../install/find-entries.js';
import { type InstallScope, planUninstall } from '../../../install/plan.js';
import { removeCache, removeKit, removeSettingsFiles } from '../../../install/remove-files.js';
import { purgeSplits } from '../../cut/journal.js';
import { removePreviews } from '../../cut/previews.js';
import { revisionsPath } from '../../export/revisions.js';
import { stopBackground } from '../../history/fill.js';
import { removeHistory } from '../../history/own-files.js';
import { line, note } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { type Locations, reportPath } from '../../system/locations.js';
import { removeIfEmpty, removeQuietly } from '../../system/private-files.js';
import { showChange } from '../../terminal/show-settings-change.js';
import { confirm, show } from '../../terminal/terminal.js';

interface UninstallOptions {
  scope: InstallScope;
  dryRun?: boolean;
  yes?: boolean;
  purge?: boolean;
}

/** While memtoll is installed elsewhere, what that install and its undo need stays. */
function purge(where: Locations, isInstalledElsewhere: boolean): void {
  removeHistory(where);
  removeCache(where);
  removePreviews(where);
  for (const path of [revisionsPath(where), reportPath(where)]) removeQuietly(path);
  removeIfEmpty(dirname(reportPath(where)));
  if (isInstalledElsewhere) return;
  purgeSplits(where);
  removeSettingsFiles(where);
  removeIfEmpty(where.state);
}

export async function run({ where, cwd }: Caller, options: UninstallOptions): Promise<void> {
  const plan = planUninstall(where, options.scope, cwd);
  const others = listOtherInstalls(where, plan.path, cwd);
  const theirs = listEmbeddingEntries(parseSettings(plan.after));
  const remaining = [
    others.length > 0 && line(`It is still installed in ${others.join(', ')}. Use --scope there to remove it.`),
    theirs.length > 0 &&
      line(
        `The scripts stay, since commands of your own in ${plan.path} run them: ${theirs.join(', ')}. Take memtoll out of those, then run "memtoll uninstall" again.`,
      ),
  ];
  const isInUse = remaining.some(Boolean);
  if (plan.after !== plan.before) await showChange(plan);
  else if (!options.purge && (isInUse || !plan.hasReceipt))
    return show([[theirs.length === 0 && line(`memtoll is not installed in ${plan.path}.`), ...remaining]]);

  const purged = isInUse ? 'history and logs' : 'history, logs, config, backups and undo copies';
  if (options.purge) show([[line(`--purge deletes memtoll's ${purged} in ${where.state}`)]]);
  if (options.dryRun) return show([[note('Dry run: nothing was changed.')]]);
  if (!(await confirm('Uninstall?', options))) return;
  applyUninstall(where, plan);
  await stopBackground(where);
  if (!isInUse) for (const remove of [removeKit, removeCache]) remove(where);
  if (options.purge) purge(where, isInUse);
  const done = options.purge
    ? 'Uninstalled, and the history is deleted.'
    : `Uninstalled. History stays in ${where.state}; --purge deletes it.`;
  show([[line(done), ...remaining]]);
}
