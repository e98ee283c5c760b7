import { Option } from '@commander-js/extra-typings';
import type { CommandDefinition } from '../../terminal/define-command.js';
import { defineCommand, formatOption, jsonOption, modelOption } from '../../terminal/define-command.js';
import { parseAmount } from '../../terminal/flag-values.js';

export const recallCommand: CommandDefinition = (caller) =>
  defineCommand('recall', 'print the lines of your notes that answer a question', 'recall "when are refunds retried?"')
    .argument('[question]')
    .argument('[paths...]', "files or folders of notes, in place of this project's")
    .addOption(formatOption(['table', 'json']))
    .addOption(jsonOption())
    .option('--budget <tokens>', 'the most that it prints (default: 1000)', parseAmount)
    .option('--sessions', 'search what you and Claude said in past sessions here')
    .addOption(
      new Option('--map <file>', "list a note's sections, with their lines and tokens").conflicts([
        'sessions',
        'budget',
      ]),
    )
    .addOption(modelOption())
    .action(async (question, paths, options) => (await import('./run.js')).run(caller, options, question, paths));
