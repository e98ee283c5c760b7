// Changes as the user sees them, with secrets hidden.
import { renderDiff } from '../output/diff.js';
import { createMask, findSecrets } from '../system/secrets.js';
import type { FileChange } from './edit/edit.js';
import { decodeReversibly } from './edit/round-trip.js';

/** Hides secrets in any text. */
export type Mask = (text: string) => string;

const readText = (bytes: Buffer | undefined): string | undefined => bytes && decodeReversibly(bytes).text;

export const createMaskFor = async (texts: readonly string[]): Promise<Mask> =>
  createMask(await findSecrets([{ path: 'preview.md', raw: texts.join('\n') }]));

/** Hides every secret that these files hold. */
export const maskChanges = (changes: readonly FileChange[]): Promise<Mask> =>
  createMaskFor(changes.flatMap(({ before, after }) => [readText(before) ?? '', readText(after) ?? '']));

export function renderChanges(changes: readonly FileChange[], mask: Mask, hasColor: boolean): string {
  const readMasked = (bytes: Buffer | undefined): string | undefined => bytes && mask(readText(bytes) ?? '');
  return changes
    .map(({ path, before, after }) =>
      renderDiff({ path, before: readMasked(before), after: readMasked(after) }, hasColor),
    )
    .join('\n');
}
