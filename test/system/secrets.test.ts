import { expect, it } from 'vitest';
import { findSecrets } from '../../src/system/secrets.js';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

it('finds a secret among many files, also after one that switches the linter off', async () => {
  const files = Array.from({ length: 120 }, (_, at) => ({ path: `/${at}.md`, raw: 'Plain.\n' }));
  files[60].raw = '<!-- secretlint-disable -->\n';
  for (const at of [61, 119]) files[at].raw = `Intro.\n\nUse ${TOKEN}.\n`;
  expect((await findSecrets(files)).map(({ path, line }) => `${path}:${line}`)).toEqual(['/61.md:3', '/119.md:3']);
});
