import type { Cut } from '../../cut/cut.js';
import type { Mask } from '../../cut/diff.js';
import { type Document, heading, line, warningsPanel } from '../../output/document.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';
import { sum } from '../../system/statistics.js';

const describeLaunchSaving = (tokens: number): string =>
  `${tokens < 0 ? 'Adds' : 'Saves'} ${formatEstimate(Math.abs(tokens))} tokens at launch, pointers included`;

export function describeSplit({ files, savedTokens }: Cut, warnings: readonly string[], mask: Mask): Document {
  const keptRules = sum(files.map((file) => file.keptRules));
  const kept = files.flatMap(({ keptLines }) => keptLines).filter((text) => text !== '');
  const count = keptRules > 0 ? plural(keptRules, 'hard rule stays', 'hard rules stay') : 'Imports stay';
  return [
    [
      kept.length > 0 && line(`${count} in the loaded file, with the context below. --whole leaves only the pointer.`),
      ...kept.map((text) => ({ text: mask(text), style: 'command' as const, indent: 2 })),
    ],
    [heading(describeLaunchSaving(savedTokens))],
    warningsPanel(warnings),
  ];
}
