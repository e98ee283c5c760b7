import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
} from '../../terminal/define-command.js';
import { fromOption, includeFolders } from '../../terminal/from-option.js';

export const sessionCommand: CommandDefinition = (caller) =>
  defineCommand('session', 'why one session cost what it did', 'session 4e7b')
    .argument('[id]', 'the start of its id (default: the one last active here)')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .option('--project <folder>', 'by folder or name (default: this folder)')
    .addOption(fromOption())
    .option('--all', 'list every row')
    .option('--explain', 'print the caveats')
    .option('--demo', 'use the bundled sample')
    .action(async (id, options) => (await import('./run.js')).run(includeFolders(caller, options.from), options, id));
