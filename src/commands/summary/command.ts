import { Option } from '@commander-js/extra-typings';
import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
} from '../../terminal/define-command.js';
import { fromOption, includeFolders } from '../../terminal/from-option.js';
import { allOption, sinceOption, untilOption } from '../../terminal/period.js';

export const summaryCommand: CommandDefinition = (caller) =>
  defineCommand('summary', "where the money went, and memory's part (the default)", 'summary --since 7d --by day')
    .addOption(formatOption([...BASIC_FORMATS, 'csv', 'html']))
    .addOption(jsonOption())
    .addOption(sinceOption())
    .addOption(untilOption())
    .addOption(allOption())
    .option('--project <folder>', 'one project, by folder or name')
    .addOption(fromOption())
    .addOption(
      new Option('--by <group>', 'one table, with every row').choices(['session', 'source', 'project', 'day', 'cause']),
    )
    .addOption(new Option('--sort <order>', 'list the dearest first').choices(['time', 'cost']))
    .option('--explain', 'print the caveats, and what the columns mean')
    .option('--costs', "add memory's other costs: waiting, writing and upkeep")
    .option('--out <file>', 'write to a file')
    .addOption(new Option('--open', 'write the HTML report and open it').implies({ format: 'html' }))
    .option('--session <id>', 'the session that the HTML report charts')
    .option('--redact', 'hide paths and titles, for sharing')
    .option('--demo', 'use the bundled sample')
    .action(async (options) => (await import('./run.js')).run(includeFolders(caller, options.from), options));
