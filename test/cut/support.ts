// A project whose CLAUDE.md holds one section of each kind that trim tells apart.
import { readFileSync } from 'node:fs';
import { filesUnder, testHome } from '../support/sessions.js';

export const APPLY = ['--apply', '--yes'];
export const repeat = (count, makeLine) => Array.from({ length: count }, (_, at) => `${makeLine(at)}\n`).join('');
export const makeTable = (noun, rows = 25) =>
  `| Name | Meaning |\n|---|---|\n${repeat(rows, (at) => `| \`${noun}_${at}\` | The ${noun} numbered ${at} in the ledger |`)}`;

export const SECTIONS = {
  title: '# Shop\n\nA web shop for tea.\n',
  commands: '## Commands\n\n```sh\nnpm test\nnpm run build\n```\n',
  reference: `## Error codes\n\n${makeTable('fault')}`,
  conventions: `## Conventions\n\n${repeat(25, (at) => `- Prefer \`helper${at}\` to a loop written by hand.`)}`,
  procedure: `## Releasing\n\n${repeat(18, (at) => `${at + 1}. Rotate canary ${at} and wait until its dashboard turns green.`)}`,
  detail: `## Billing internals\n\n${repeat(16, (at) => `- \`src/billing/part${at % 4}.ts\` rounds tariff ${at} to whole cents.`)}`,
};
export const SHOP = Object.values(SECTIONS).join('\n');

export function writeShop(place, text = SHOP) {
  place.write('CLAUDE.md', text);
  for (const path of [0, 1, 2, 3].flatMap((at) => [`src/cart/part${at}.ts`, `src/billing/part${at}.ts`]))
    place.write(path, '// Code.\n');
  return place;
}

export const createShop = (text = SHOP) => writeShop(testHome(), text);
export const snapshot = (place) =>
  Object.fromEntries(filesUnder(place.project).map((path) => [path, readFileSync(path, 'hex')]));
export const undo = (place, ...args) => place.memtoll(['undo', '--yes', ...args]);
