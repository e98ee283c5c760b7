import { Option } from '@commander-js/extra-typings';
import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
} from '../../terminal/define-command.js';
import { fromOption, includeFolders } from '../../terminal/from-option.js';

export const compareCommand: CommandDefinition = (caller) =>
  defineCommand('compare', 'did it work? sessions before and after a change', 'compare --at "20 Dec"')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .addOption(
      new Option('--at <date>', 'when it changed (default: the last cut or large change)').conflicts([
        'before',
        'after',
      ]),
    )
    .option('--before <id...>', 'the sessions before, by id')
    .option('--after <id...>', 'the sessions after, by id')
    .option('--project <folder>', 'by folder or name (default: this folder)')
    .addOption(fromOption())
    .action(async (options) => (await import('./run.js')).run(includeFolders(caller, options.from), options));
