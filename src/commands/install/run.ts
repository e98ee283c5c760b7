import { applyInstall } from '../../../install/apply.js';
import { parseSettings } from '../../../install/entries.js';
import { findStatusLine, findTheirLine, listEmbeddingEntries, showsOurLine } from '../../../install/find-entries.js';
import { isKitCurrent, kitFolderPath } from '../../../install/kit-files.js';
import { type InstallScope, planInstall, type SettingsChange } from '../../../install/plan.js';
import { line, note, type Panel } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { listFolder } from '../../system/files.js';
import { transcriptsFolder } from '../../system/locations.js';
import { fromHome } from '../../system/paths.js';
import { showChange } from '../../terminal/show-settings-change.js';
import { confirm, print, show } from '../../terminal/terminal.js';

export interface InstallOptions {
  scope: InstallScope;
  dryRun?: boolean;
  yes?: boolean;
}

const SHARED_FILE =
  'This file is shared, so it gets the hooks and no status line, which would hide each teammate\'s own. "memtoll install" or --scope local adds the line for you.';

function describeInstall({ path, before }: SettingsChange, showsLine: boolean, home: string): Panel {
  const hasOwnLine = findTheirLine(findStatusLine(parseSettings(before))) !== undefined;
  return [
    line(`memtoll adds hooks${showsLine ? ' and a status line' : ''} to ${fromHome(path, home)}.`),
    line("The hooks note the sizes of memory files, and save each session's figures when it ends."),
    showsLine &&
      line(`The status line shows memory tokens and the cache hit rate${hasOwnLine ? ', below your own line' : ''}.`),
    line(
      'Nothing is added to any prompt, and nothing leaves this machine. "memtoll uninstall" takes it all out again.',
    ),
  ];
}

export async function run(caller: Caller, options: InstallOptions): Promise<void> {
  const plan = planInstall(caller.where, options.scope, caller.cwd);
  const isCurrent = isKitCurrent(caller.where, caller.shippedFolder);
  const changesSettings = plan.after !== plan.before;
  const showsLine = options.scope !== 'project' || showsOurLine(findStatusLine(parseSettings(plan.after)));
  const theirs = listEmbeddingEntries(parseSettings(plan.after));
  const kept =
    theirs.length > 0 && note(`Kept, as commands of your own that run memtoll's scripts: ${theirs.join(', ')}.`);
  if (!changesSettings && isCurrent)
    return show([[line(`memtoll is already installed in ${plan.path}. Nothing to change.`), kept]]);

  if (changesSettings) {
    show([describeInstall(plan, showsLine, caller.where.home)]);
    print('');
    await showChange(plan);
  }
  show([
    [line(isCurrent ? 'The scripts are current.' : `The scripts go in ${kitFolderPath(caller.where)}`), kept],
    [!showsLine && note(SHARED_FILE)],
  ]);
  if (options.dryRun) return show([[note('Dry run: nothing was changed.')]]);
  if (!(await confirm('Install?', options))) return;
  const backup = applyInstall(caller.where, plan, caller.shippedFolder);
  if (listFolder(transcriptsFolder(caller.where)).length > 0) caller.leaveForLater?.();
  show([
    [
      backup !== undefined && note(`Backup: ${backup}`),
      line(
        changesSettings
          ? `Installed. ${showsLine ? 'Start Claude Code to see the status line; ' : ''}"memtoll doctor" checks it.`
          : 'The scripts are in place. The settings needed no change.',
      ),
    ],
  ]);
}
