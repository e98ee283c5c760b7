import type { CommandDefinition } from '../../terminal/define-command.js';
import { defineSettingsCommand } from '../../terminal/define-settings-command.js';

export const installCommand: CommandDefinition = (caller) =>
  defineSettingsCommand('install', 'add the hooks and the status line to Claude Code', 'install --dry-run').action(
    async (options) => (await import('./run.js')).run(caller, options),
  );
