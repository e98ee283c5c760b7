import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
} from '../../terminal/define-command.js';
import { fromOption, includeFolders } from '../../terminal/from-option.js';

const addNames = (typed: string, earlier: string[] = []): string[] => [...earlier, ...typed.split(/\s*,\s*/)];

export const auditCommand: CommandDefinition = (caller) =>
  defineCommand('audit', 'what would save most, then what is broken', 'audit --rule missing-path')
    .argument('[dir]')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .option('--all', 'list every item and place, and the hard rules')
    .option('--rule <names>', 'run only these rules, separated by commas', addNames)
    .addOption(modelOption())
    .addOption(fromOption())
    .option('--demo', 'use the bundled sample')
    .action(async (folder, options) =>
      (await import('./run.js')).run(includeFolders(caller, options.from), options, folder),
    );
