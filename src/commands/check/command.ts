import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
} from '../../terminal/define-command.js';
import { parseAmount } from '../../terminal/flag-values.js';

export const checkCommand: CommandDefinition = (caller) =>
  defineCommand(
    'check',
    "fail when a repository's memory is too big or has grown",
    'check --budget 8k --base origin/main --max-growth 500',
  )
    .argument('[dir]')
    .addOption(formatOption([...BASIC_FORMATS, 'github']))
    .addOption(jsonOption())
    .option('--budget <tokens>', 'the most that may load at launch', parseAmount)
    .option('--base <ref>', 'the git ref to compare with')
    .option('--max-growth <tokens>', 'the most it may grow against --base', parseAmount)
    .addOption(modelOption())
    .action(async (folder, options) => (await import('./run.js')).run(caller, options, folder));
