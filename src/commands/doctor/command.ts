import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
} from '../../terminal/define-command.js';

export const doctorCommand: CommandDefinition = (caller) =>
  defineCommand('doctor', 'run the installed commands and name what is wrong', 'doctor')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .action(async (options) => (await import('./run.js')).run(caller, options));
