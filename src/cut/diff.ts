// Changes as the user sees them, with secrets hidden.
import { renderDiff } from '../output/diff.js';
import { createMask, findSecrets } from '../system/secrets.js';
import type { FileChange } from './cut.js';

/** Hides secrets in any text. */
export type Mask = (text: string) => string;

export const createMaskFor = async (texts: readonly string[]): Promise<Mask> =>
  createMask(await findSecrets([{ path: 'preview.md', raw: texts.join('\n') }]));

/** Hides every secret that these files hold. */
export const maskChanges = (changes: readonly FileChange[]): Promise<Mask> =>
  createMaskFor(changes.flatMap(({ before, after }) => [before?.toString() ?? '', after?.toString() ?? '']));

export function renderChanges(changes: readonly FileChange[], mask: Mask, hasColor: boolean): string {
  const readMasked = (bytes: Buffer | undefined): string | undefined => bytes && mask(bytes.toString());
  return changes
    .map(({ path, before, after }) =>
      renderDiff({ path, before: readMasked(before), after: readMasked(after) }, hasColor),
    )
    .join('\n');
}
