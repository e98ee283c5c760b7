import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
} from '../../terminal/define-command.js';
import { fromOption, includeFolders } from '../../terminal/from-option.js';

export const replayCommand: CommandDefinition = (caller) =>
  defineCommand('replay', 'test ways of reading notes on your own past questions', 'replay --demo')
    .argument('[notes-dir]')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .option('--project <folder>', 'take questions from one project, by folder or name')
    .addOption(modelOption())
    .option('--demo', 'use the bundled sample')
    .addOption(fromOption())
    .action(async (folder, options) =>
      (await import('./run.js')).run(includeFolders(caller, options.from), options, folder),
    );
