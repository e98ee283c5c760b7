import { type CommandDefinition, defineCommand } from '../../terminal/define-command.js';

export const statuslineCommand: CommandDefinition = (caller) =>
  defineCommand(
    'statusline',
    "print the status line from Claude Code's JSON on stdin",
    'statusline < input.json',
  ).action(async () => (await import('./run.js')).run(caller));
