import { visit } from 'jsonc-parser';
import type { SettingsChange } from '../../install/plan.js';
import { renderDiff } from '../output/diff.js';
import { createMask, findSecrets, MASK } from '../system/secrets.js';
import { print, screen } from './terminal.js';

/** Settings keep keys and tokens under these. */
const PRIVATE_KEYS: readonly unknown[] = ['env', 'headers'];

function findPrivateValues(text: string): { offset: number; length: number }[] {
  const found: { offset: number; length: number }[] = [];
  visit(text.replace(/^\uFEFF/, ' '), {
    onLiteralValue(_value, offset, length, _line, _column, getPath) {
      if (getPath().some((key) => PRIVATE_KEYS.includes(key))) found.push({ offset, length });
    },
  });
  return found;
}

const hidePrivateValues = (text: string): string =>
  findPrivateValues(text).reduceRight(
    (safe, { offset, length }) => `${safe.slice(0, offset)}"${MASK}"${safe.slice(offset + length)}`,
    text,
  );

/** On Windows, the user's own status line stands encoded in ours, where a secret in it would not be found. */
const hideEncodedCommand = (text: string): string => text.replace(/(?<=-base64 )[\w-]+/g, '[your status line]');

/** Prints the diff of a settings file, without its secrets. */
export async function showChange({ path, before, after }: SettingsChange): Promise<void> {
  const texts = [before ?? '', after ?? ''];
  const secrets = await findSecrets(texts.map((raw) => ({ path, raw })));
  // A command may repeat a value from `env`.
  const values = texts.flatMap((text) =>
    findPrivateValues(text).map(({ offset, length }) => text.slice(offset + 1, offset + length - 1)),
  );
  const mask = createMask([...secrets, { path, line: 0, kind: 'env', values }]);
  const hide = (text: string | undefined): string | undefined =>
    text && mask(hideEncodedCommand(hidePrivateValues(text)));
  print(`${renderDiff({ path, before: hide(before), after: hide(after) }, screen().hasColor)}\n`);
}
