import { type CommandDefinition, defineCommand } from '../../terminal/define-command.js';

export const configCommand: CommandDefinition = (caller) =>
  defineCommand('config', 'validate and print the config files', 'config --schema > memtoll.schema.json')
    .option('--schema', 'print their JSON Schema')
    .action(async (options) => (await import('./run.js')).run(caller, options));
