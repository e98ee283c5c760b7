import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  yesOption,
} from '../../terminal/define-command.js';

function parseRunCount(typed: string): number {
  if (!/^[1-9]\d{0,2}$/.test(typed.trim())) throw new InvalidArgumentError('Give a whole number from 1 to 999.');
  return Number(typed);
}

function parseUsd(typed: string): number {
  const usd = Number(/^\$?(\d*[.,]?\d{1,2})$/.exec(typed.trim())?.[1]?.replace(',', '.'));
  if (!(usd > 0)) throw new InvalidArgumentError('Give dollars and cents above zero, such as 2 or 0.50.');
  return usd;
}

const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600 };

function parseSeconds(typed: string): number {
  const [, amount, unit = 's'] =
    /^(\d{1,5}) ?(?:(s)(?:ec)?|(m)(?:in)?|(h))?$/.exec(typed.trim())?.filter(Boolean) ?? [];
  const seconds = Number(amount) * (SECONDS_IN[unit] ?? 1);
  if (!(seconds > 0 && seconds <= 86_400))
    throw new InvalidArgumentError('Give a time of up to a day, such as 90s, 10m or 1h.');
  return seconds;
}

export const trialCommand: CommandDefinition = (caller) =>
  defineCommand(
    'trial',
    'run one task with and without a cut (spends your quota)',
    'trial --prompt "Where is the port validated?" --expect "config/port" --runs 5',
  )
    .option('--prompt <text>', 'the task')
    .option('--expect <pattern>', 'the answer passes if it holds this text or regular expression')
    .option('--check <command>', 'the run passes if this exits 0 in the copy afterwards')
    .addOption(new Option('--tasks <file>', 'several tasks, as a YAML or JSON list').conflicts('prompt'))
    .option('--runs <n>', 'runs of each task on each side', parseRunCount, 3)
    .option('--base <ref>', "take the earlier side's memory files from this git ref")
    .addOption(new Option('--without <layer>', 'switch off auto-memory, or a plugin by name').conflicts('base'))
    .option('--model <id>', 'the model for both sides')
    .option('--allow <tool...>', 'tools beyond the read-only ones, such as Edit "Bash(npm test)"')
    .option('--max-usd <dollars>', 'stop once the runs have cost this much at list prices', parseUsd)
    .addOption(new Option('--timeout <time>', 'the limit for one run').argParser(parseSeconds).default(600, '10m'))
    .addOption(yesOption())
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .action(async (options) => (await import('./run.js')).run(caller, options));
