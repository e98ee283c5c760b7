import type { CommandDefinition } from '../../terminal/define-command.js';
import { defineSettingsCommand } from '../../terminal/define-settings-command.js';

export const uninstallCommand: CommandDefinition = (caller) =>
  defineSettingsCommand('uninstall', 'take the hooks and the status line out of Claude Code', 'uninstall --yes')
    .option('--purge', 'delete the history too')
    .action(async (options) => (await import('./run.js')).run(caller, options));
