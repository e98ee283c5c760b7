import { resolve } from 'node:path';
import { sum } from '../../analysis/statistics.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import { formatCount } from '../../text/numbers.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { note, numeric, warningsOf } from '../../views/document.js';
import { modelWarnings } from '../model-warnings.js';
import { readNamedText } from '../read-input.js';
import { type Cli, type FormatOptions, report } from '../terminal.js';

export function run(
  cli: Cli,
  { format, model = DEFAULT_MODEL }: FormatOptions & { model?: string },
  paths: string[],
): void {
  const files = paths.map((path) => ({
    path,
    tokens: tokensOfText(readNamedText(resolve(cli.cwd, path)), model),
  }));
  const rows = files.length > 1 ? [...files, { path: 'total', tokens: sum(files.map((file) => file.tokens)) }] : files;
  const warnings = modelWarnings(model);
  report(format, { model, files, warnings }, () => [
    [
      {
        columns: [...numeric('Tokens'), { title: 'File', shrink: 'start' }],
        rows: rows.map((file) => [`~${formatCount(file.tokens)}`, file.path]),
      },
      note(`Estimated for ${model}.`),
    ],
    warningsOf(warnings),
  ]);
}
