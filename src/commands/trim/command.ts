import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { TrimTarget } from '../../cut/prepare-trim.js';
import {
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
  yesOption,
} from '../../terminal/define-command.js';
import { parseAmount, parseShare } from '../../terminal/flag-values.js';

/** A bare number up to this could be meant as a percentage. */
const LARGEST_PERCENTAGE = 100;

function parseTarget(typed: string): TrimTarget {
  if (/%\s*$|^0?[.,]\d+$/.test(typed)) return { share: parseShare(typed) };
  const tokens = parseAmount(typed);
  if (tokens <= LARGEST_PERCENTAGE)
    throw new InvalidArgumentError('Give the share to cut, such as 50%, or the tokens to reach, such as 8k.');
  return { tokens };
}

export const trimCommand: CommandDefinition = (caller) =>
  defineCommand('trim', 'plan a smaller launch prompt, and apply it', 'trim --claude --apply')
    .argument('[dir]')
    .addOption(formatOption(['table', 'json']))
    .addOption(jsonOption())
    .addOption(
      new Option('--claude', 'have your own Claude write the plan, which may also rewrite and delete').conflicts([
        'plan',
        'brief',
      ]),
    )
    .addOption(
      new Option('--again', 'with --claude, ask for a new plan instead of using the last one').implies({
        claude: true,
      }),
    )
    .addOption(
      new Option('--unused', 'hide the skills, agents, plugins, servers and tools that you never use').conflicts([
        'plan',
        'brief',
        'claude',
        'target',
      ]),
    )
    .addOption(
      new Option('--target <size>', 'make bolder moves, to cut by a share (50%) or down to a size (8k)')
        .argParser(parseTarget)
        .conflicts('plan'),
    )
    .option('--user', "cut your own files in Claude Code's config folder, which load in every project")
    .option('--diff', 'show every edit')
    .option('--out <file>', 'write the plan as JSON')
    .option('--plan <file>', 'use this plan instead of making one; - reads it from stdin')
    .addOption(
      new Option('--brief', 'print a prompt that has Claude write the plan').conflicts(['plan', 'apply', 'json']),
    )
    .option('--schema', "print the plan's JSON Schema")
    .addOption(modelOption())
    .option('--apply', 'do it, after asking about each move')
    .addOption(yesOption())
    .action(async (folder, options) => (await import('./run.js')).run(caller, options, folder));
