// Every command's flags and help. The code behind each is loaded only when it runs.
import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { amount } from './flag-values.js';
import type { Cli } from './terminal.js';

/** Commander parses flags into the shape that each `run` declares. */
type Load = () => Promise<{ run(cli: Cli, options: never, ...operands: never[]): unknown }>;
export type Dispatch = (load: Load, options: object, operands: unknown[]) => Promise<void>;

const BASIC_FORMATS = ['table', 'json', 'markdown'];
const MODEL_HELP = 'the model whose tokenizer counts';

export function createProgram(dispatch: Dispatch): Command {
  const program = new Command('memtoll')
    .description(`${manifest.description}\nWith no command, it shows today's summary.`)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the flags and an example.')
    .addHelpText('after', '\nExample:\n  memtoll install     then work in Claude Code, then:  memtoll');

  const command = (
    usage: string,
    description: string,
    example: string,
    load: Load,
    formats: string[] = BASIC_FORMATS,
  ): Command => {
    const added = program
      .command(usage)
      .description(description)
      .addHelpText('after', `\nExample:\n  memtoll ${example}`);
    added.action(() => dispatch(load, added.opts(), added.processedArgs));
    if (formats.length === 0) return added;
    return added
      .addOption(new Option('--format <format>', 'how to print').choices(formats).default('table'))
      .addOption(new Option('--json', 'short for --format json').implies({ format: 'json' }));
  };
  const editsSettings = (added: Command): Command =>
    added
      .addOption(
        new Option('--scope <scope>', 'which settings file').choices(['user', 'project', 'local']).default('user'),
      )
      .option('--dry-run', 'show the change and stop')
      .option('-y, --yes', 'do not ask');

  command(
    'summary',
    "memory's overhead per session and source (the default)",
    'summary --since 7d --by day',
    () => import('./commands/summary.js'),
    [...BASIC_FORMATS, 'csv', 'html'],
  )
    .option('--since <date>', 'from this day: 2026-12-01, "1 Dec", yesterday, monday, 7d')
    .option('--until <date>', 'up to and including this day')
    .addOption(new Option('--all', 'all of history').conflicts(['since', 'until']))
    .option('--project <folder>', 'one project, by folder or name')
    .addOption(new Option('--by <group>', 'one table, with every row').choices(['session', 'source', 'project', 'day']))
    .option('--costs', 'add the four costs and exposure')
    .option('--out <file>', 'write to a file')
    .addOption(new Option('--open', 'write the HTML report and open it').implies({ format: 'html' }))
    .option('--redact', 'hide paths and titles, for sharing')
    .option('--demo', 'use the bundled sample');
  command(
    'session [id]',
    'what one session loaded, when and why (default: the latest)',
    'session 4e7b',
    () => import('./commands/session.js'),
  );

  editsSettings(
    command(
      'install',
      'add the hooks and the status line to Claude Code',
      'install --dry-run',
      () => import('./commands/install.js'),
      [],
    ),
  );
  editsSettings(
    command('uninstall', 'take them out again', 'uninstall --yes', () => import('./commands/uninstall.js'), []),
  ).option('--purge', 'delete the history too');
  command(
    'doctor',
    'run the installed commands and name what is wrong',
    'doctor',
    () => import('./commands/doctor.js'),
  );

  command(
    'scan [dir]',
    'what would load in a folder, and what would not',
    'scan --sections',
    () => import('./commands/scan.js'),
  )
    .option('--sections', 'break files down by heading')
    .option('--model <id>', MODEL_HELP)
    .option('--exact', 'ask your own claude for true counts');
  command(
    'check [dir]',
    "fail when a repository's memory is too big or has grown",
    'check --budget 8k --base origin/main --max-growth 500',
    () => import('./commands/check.js'),
    [...BASIC_FORMATS, 'github'],
  )
    .option('--budget <tokens>', 'the most that may load at launch', amount)
    .option('--base <ref>', 'the git ref to compare with')
    .option('--max-growth <tokens>', 'the most it may grow against --base', amount)
    .option('--model <id>', MODEL_HELP);

  command(
    'count <file...>',
    "estimate files' tokens",
    'count CLAUDE.md --model claude-opus-5-6',
    () => import('./commands/count.js'),
  ).option('--model <id>', MODEL_HELP);
  command(
    'statusline',
    "print the status line from Claude Code's JSON on stdin",
    'statusline < input.json',
    () => import('./commands/statusline.js'),
    [],
  );
  command(
    'config',
    'validate and print the config files',
    'config --schema > memtoll.schema.json',
    () => import('./commands/config.js'),
    [],
  ).option('--schema', 'print their JSON Schema');
  return program;
}
