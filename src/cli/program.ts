// Every command's flags and help. The code behind each is loaded only when it runs.

import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { amount, atLeastOne, lineRange, share } from './flag-values.js';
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
    .option('--session <id>', 'the session that the HTML report charts')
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

  command('audit [dir]', 'what to fix, move or keep, ranked by saving', 'audit', () => import('./commands/audit.js'))
    .option('--all', 'list every item, and every hard rule')
    .option('--model <id>', MODEL_HELP);

  command(
    'split <file...>',
    'move sections behind a pointer; takes a file or audit item numbers',
    'split CLAUDE.md --section Deployment --when "before a release" --apply',
    () => import('./commands/split.js'),
    ['table', 'json'],
  )
    .option('--section <title...>', 'the headings to move; Title#2 picks among namesakes')
    .option('--lines <from-to>', 'the lines to move, where there are no headings', lineRange)
    .option('--to <file>', 'a new file to move them to (default: docs/<title>.md)')
    .option('--paths <glob...>', 'move them to a rule that loads for these files')
    .option('--when <words>', 'when the pointer says to read it')
    .option('--model <id>', MODEL_HELP)
    .option('--apply', 'do it, after asking')
    .option('-y, --yes', 'do not ask');

  command('undo', 'take back the last split here', 'undo --yes', () => import('./commands/undo.js'), [
    'table',
    'json',
  ]).option('-y, --yes', 'do not ask');

  command(
    'compare',
    'did it work? sessions before and after a change',
    'compare --at "20 Dec"',
    () => import('./commands/compare.js'),
  )
    .addOption(
      new Option('--at <date>', 'when it changed (default: the last split or large change)').conflicts([
        'before',
        'after',
      ]),
    )
    .option('--before <id...>', 'the sessions before, by id')
    .option('--after <id...>', 'the sessions after, by id')
    .option('--project <folder>', 'by folder or name (default: this folder)');

  command(
    'estimate [file]',
    'price a reference file under four ways of loading it',
    'estimate docs/api.md --consulted 25%',
    () => import('./commands/estimate.js'),
  )
    .option('--model <id>', 'the model whose prices and tokenizer count')
    .addOption(new Option('--ttl <time>', 'how long cache writes last').choices(['5m', '1h']))
    .option('--file-tokens <n>', 'the size of the file', amount)
    .option('--index-tokens <n>', 'the size of its index', amount)
    .option('--entry-tokens <n>', 'the size of one entry', amount)
    .option('--sessions <n>', 'sessions a month', amount)
    .option('--requests <n>', 'requests a session', atLeastOne)
    .option('--consulted <share>', 'sessions that need the file: 0.25 or 25%', share)
    .option('--churn <share>', 'sessions that edit it (default: 0.2)', share)
    .option('--entries-used <n>', 'entries taken by one look-up (default: 2)', amount)
    .option('--tool-overhead <n>', 'tokens of framing around a look-up (default: 80)', amount)
    .option('--window <tokens>', "the context window (default: the model's)", atLeastOne);

  command(
    'replay [notes-dir]',
    'test ways of reading notes on your own past questions',
    'replay --demo',
    () => import('./commands/replay.js'),
  )
    .option('--project <folder>', 'take questions from one project, by folder or name')
    .option('--model <id>', MODEL_HELP)
    .option('--demo', 'use the bundled sample');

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
