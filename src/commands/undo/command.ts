import {
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  yesOption,
} from '../../terminal/define-command.js';

export const undoCommand: CommandDefinition = (caller) =>
  defineCommand('undo', 'take back the last split or trim here', 'undo --yes')
    .addOption(formatOption(['table', 'json']))
    .addOption(jsonOption())
    .option('--user', 'take back the last cut of your own files, wherever it was made')
    .option('--keep-edits', 'undo although files were edited since, and keep those edits')
    .option('--forget', 'change no file, and let the next undo reach the one before')
    .addOption(yesOption())
    .action(async (options) => (await import('./run.js')).run(caller, options));
