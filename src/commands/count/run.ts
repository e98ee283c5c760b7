import { resolve } from 'node:path';
import { note, numeric, warningsPanel } from '../../output/document.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import type { Caller } from '../../project/caller.js';
import { formatCount } from '../../system/format-numbers.js';
import { readNamedText } from '../../system/read-input.js';
import { sum } from '../../system/statistics.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { measureText } from '../../tokens/estimate.js';
import { readExactCounts } from '../../tokens/exact-counts.js';
import { modelWarnings } from '../../tokens/model-warnings.js';
import { tokensIn } from '../../tokens/size.js';

export function run(
  caller: Caller,
  { format, model = DEFAULT_MODEL }: FormatOptions & { model?: string },
  paths: string[],
): void {
  const exact = readExactCounts(caller.where);
  const files = paths.map((path) => ({
    path,
    tokens: tokensIn(measureText(readNamedText(resolve(caller.cwd, path)), exact), model),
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
    warningsPanel(warnings),
  ]);
}
