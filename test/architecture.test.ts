import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { ROOT } from './support/home.js';
import { filesUnder } from './support/sessions.js';

const PURE_FOLDERS = ['ledger', 'analysis', 'pricing', 'tokens', 'markdown', 'text', 'views'];
const PURE_BUILT_INS = ['node:path', 'node:buffer'];
/** What each folder may not run code from, so that data flows one way. */
const DOWNSTREAM = {
  transcript: 'fold ledger store analysis views cli',
  ledger: 'transcript fold store analysis views cli',
  fold: 'store analysis views cli',
  analysis: 'store views cli',
  store: 'views cli',
  views: 'cli',
};

const sources = filesUnder(join(ROOT, 'src')).filter((path) => path.endsWith('.ts'));
const { metafile } = await build({
  entryPoints: sources,
  absWorkingDir: ROOT,
  outdir: 'unused',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  write: false,
  metafile: true,
});
const importsUnder = (folder) =>
  Object.entries(metafile.inputs).flatMap(([file, { imports }]) =>
    file.startsWith(`src/${folder}/`) ? imports.map(({ path }) => ({ file, path })) : [],
  );

it.each(PURE_FOLDERS)('src/%s does no I/O, itself or through what it imports', (folder) => {
  const reached = new Set(Object.keys(metafile.inputs).filter((file) => file.startsWith(`src/${folder}/`)));
  for (const file of reached) for (const { path } of metafile.inputs[file]?.imports ?? []) reached.add(path);
  expect(reached.size).toBeGreaterThan(1);
  expect(
    [...reached].filter(
      (path) => /^(?:node:|execa|tinyglobby|open$|src\/platform)/.test(path) && !PURE_BUILT_INS.includes(path),
    ),
  ).toEqual([]);
});

it.each(Object.entries(DOWNSTREAM))('src/%s imports nothing from %s', (folder, later) => {
  expect(importsUnder(folder).filter(({ path }) => later.split(' ').includes(path.split('/')[1]))).toEqual([]);
});

it('keeps the hook and status line bundles small and free of heavy libraries', () => {
  const bundles = Object.entries(JSON.parse(readFileSync(join(ROOT, 'dist/kit-inputs.json'), 'utf8'))).filter(
    ([path]) => !/deferred|archiver/.test(path),
  );
  expect(bundles).toHaveLength(6);
  for (const [path, inputs] of bundles) {
    expect(inputs.filter((input) => /node_modules\/(?!shell-quote)/.test(input))).toEqual([]);
    expect(statSync(join(ROOT, path)).size).toBeLessThan(path.includes('statusline-code') ? 90_000 : 24_000);
  }
});
