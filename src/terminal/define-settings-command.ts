import { Option } from '@commander-js/extra-typings';
import { defineCommand, yesOption } from './define-command.js';

/** The flags that `install` and `uninstall` share. The return type is left to commander, which tracks each flag. */
export const defineSettingsCommand = (name: string, summary: string, example: string) =>
  defineCommand(name, summary, example)
    .addOption(
      new Option('--scope <scope>', 'which settings file')
        .choices(['user', 'project', 'local'])
        .default('user' as const),
    )
    .option('--dry-run', 'show the change and stop')
    .addOption(yesOption());
