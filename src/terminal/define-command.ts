// The parts that commands' definitions share. The code behind a command is loaded only when it runs.
import { Command, type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import type { Caller } from '../project/caller.js';

export type CommandDefinition = (caller: Caller) => CommandUnknownOpts;

export const BASIC_FORMATS = ['table', 'json', 'markdown'] as const;

export const defineCommand = (name: string, description: string, example: string): Command =>
  new Command(name).description(description).addHelpText('after', `\nExample:\n  memtoll ${example}`);

type ChoiceOption<Usage extends string, Choice> = Option<Usage, undefined, Choice, undefined, false, Choice>;

export const formatOption = <Format extends string>(
  formats: readonly ('table' | Format)[],
): ChoiceOption<'--format <format>', 'table' | Format> =>
  new Option('--format <format>', 'how to print').choices(formats).default('table' as const);

export const jsonOption = (): Option<'--json'> =>
  new Option('--json', 'short for --format json').implies({ format: 'json' });

export const modelOption = (): Option<'--model <id>'> => new Option('--model <id>', 'the model whose tokenizer counts');

export const yesOption = (): Option<'-y, --yes'> => new Option('-y, --yes', 'do not ask');
