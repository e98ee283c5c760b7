import { Option } from '@commander-js/extra-typings';
import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
} from '../../terminal/define-command.js';
import { parseAmount, parseAtLeastOne, parseShare } from '../../terminal/flag-values.js';
import { fromOption, includeFolders } from '../../terminal/from-option.js';

export const estimateCommand: CommandDefinition = (caller) =>
  defineCommand(
    'estimate',
    'price a reference file under four ways of loading it',
    'estimate docs/api.md --consulted 25%',
  )
    .argument('[file]')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .option('--model <id>', 'the model whose prices and tokenizer count')
    .addOption(new Option('--ttl <time>', 'how long cache writes last').choices(['5m', '1h']))
    .option('--file-tokens <n>', 'the size of the file', parseAmount)
    .option('--index-tokens <n>', 'the size of its index', parseAmount)
    .option('--entry-tokens <n>', 'the size of one entry', parseAmount)
    .option('--sessions <n>', 'sessions a month', parseAmount)
    .option('--requests <n>', 'requests a session', parseAtLeastOne)
    .option('--consulted <share>', 'sessions that need the file: 0.25 or 25%', parseShare)
    .option('--churn <share>', 'sessions that edit it (default: 0.2)', parseShare)
    .option('--entries-used <n>', 'entries taken by one look-up (default: 2)', parseAmount)
    .option('--tool-overhead <n>', 'tokens of framing around a look-up (default: 80)', parseAmount)
    .option('--window <tokens>', "the context window (default: the model's)", parseAtLeastOne)
    .addOption(fromOption())
    .action(async (file, options) =>
      (await import('./run.js')).run(includeFolders(caller, options.from), options, file),
    );
