import {
  BASIC_FORMATS,
  type CommandDefinition,
  defineCommand,
  formatOption,
  jsonOption,
  modelOption,
} from '../../terminal/define-command.js';

export const countCommand: CommandDefinition = (caller) =>
  defineCommand('count', "estimate files' tokens", 'count CLAUDE.md --model claude-opus-5-6')
    .argument('<file...>')
    .addOption(formatOption(BASIC_FORMATS))
    .addOption(jsonOption())
    .addOption(modelOption())
    .action(async (paths, options) => (await import('./run.js')).run(caller, options, paths));
