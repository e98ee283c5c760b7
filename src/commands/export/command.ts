import { InvalidArgumentError } from '@commander-js/extra-typings';
import { type CommandDefinition, defineCommand } from '../../terminal/define-command.js';
import { fromOption } from '../../terminal/from-option.js';
import { allOption, sinceOption, untilOption } from '../../terminal/period.js';

const LOGS_PATH = '/v1/logs';

/** Takes a receiver's base address or its logs endpoint. */
function parseEndpoint(typed: string): string {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new InvalidArgumentError('Give an http or https address, such as http://localhost:4318.');
  const path = url.pathname.replace(/\/+$/, '');
  url.pathname = path.endsWith(LOGS_PATH) ? path : path + LOGS_PATH;
  return url.href;
}

export const exportCommand: CommandDefinition = (caller) =>
  defineCommand('export', 'one JSON line per session and source, for a team', 'export --since 7d > me.jsonl')
    .addOption(sinceOption())
    .addOption(untilOption())
    .addOption(allOption())
    .option('--project <folder>', 'one project, by folder or name')
    .addOption(fromOption())
    .option('--otlp <url>', 'send what changed to an OpenTelemetry receiver instead', parseEndpoint)
    .option('--resend', 'with --otlp, send unchanged sessions too')
    .action(async (options) => (await import('./run.js')).run(caller, options));
