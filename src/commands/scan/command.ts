import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
} from '../../terminal/define-command.js';

export const scanCommand: CommandDefinition = (caller) =>
  defineCommand('scan', 'what would load in a folder, and what would not', 'scan --sections')
    .argument('[dir]')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .option('--sections', 'break files down by heading')
    .option('--all', 'list every file, trigger, skill and agent')
    .addOption(modelOption())
    .option('--exact', 'ask your own claude for true counts, and keep them')
    .action(async (folder, options) => (await import('./run.js')).run(caller, options, folder));
