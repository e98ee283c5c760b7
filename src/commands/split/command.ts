import {
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
  yesOption,
} from '../../terminal/define-command.js';
import { parseLineRange } from '../../terminal/flag-values.js';

export const splitCommand: CommandDefinition = (caller) =>
  defineCommand(
    'split',
    'move sections behind a pointer; takes a file or audit item numbers',
    'split CLAUDE.md --section Deployment --when "before a release" --apply',
  )
    .argument('<file...>')
    .addOption(formatOption(['table', 'json']))
    .addOption(jsonOption())
    .option('--section <title...>', 'the headings to move; Title#2 picks among namesakes')
    .option('--lines <from-to>', 'the lines to move, where there are no headings', parseLineRange)
    .option('--to <file>', 'a new file to move them to (default: docs/<title>.md)')
    .option('--paths <glob...>', 'move them to a rule that loads for these files')
    .option('--skill <name>', 'move them to a new skill')
    .option('--whole', 'leave only the pointer, and no copy of the rules')
    .option('--when <words>', 'when the pointer says to read it')
    .addOption(modelOption())
    .option('--apply', 'do it, after asking')
    .addOption(yesOption())
    .action(async (operands, options) => (await import('./run.js')).run(caller, options, operands));
