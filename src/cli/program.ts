import { Command } from '@commander-js/extra-typings';
import manifest from '../../package.json' with { type: 'json' };
import type { Caller } from '../project/caller.js';
import { COMMANDS } from './commands.js';

export function createProgram(caller: Caller): Command {
  const program = new Command('memtoll')
    .description(`${manifest.description}\nWith no command, it shows today's summary.`)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the flags and an example.')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', '\nExample:\n  memtoll install     then work in Claude Code, then:  memtoll');
  for (const [heading, definitions] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const define of definitions) program.addCommand(define(caller).copyInheritedSettings(program));
  }
  return program.helpCommand('help [command]', "show a command's flags");
}
