import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/home.js';

it('keeps the hook and status line bundles small and free of heavy libraries', () => {
  const bundles = Object.entries(JSON.parse(readFileSync(join(ROOT, 'dist/kit-inputs.json'), 'utf8'))).filter(
    ([path]) => !/deferred|archiver|weigh/.test(path),
  );
  expect(bundles).toHaveLength(7);
  for (const [path, inputs] of bundles) {
    expect(inputs.filter((input) => /node_modules\/(?!shell-quote)/.test(input))).toEqual([]);
    expect(statSync(join(ROOT, path)).size).toBeLessThan(path.includes('print-line') ? 110_000 : 24_000);
    // Node reads a script more quickly when all of it is ASCII.
    expect(readFileSync(join(ROOT, path)).every((byte) => byte < 128)).toBe(true);
  }
});
