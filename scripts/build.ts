// Builds dist/: the command line, the library, the plugin, and the small bundles that Claude Code runs.

import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { computeDigest } from '../src/system/digest.js';
import { buildPlugin } from './build-plugin.js';
import { packSample } from './sample/history.js';

/** Changes with any source file. It stamps the cache. */
const buildId = computeDigest(
  globSync(['hooks', 'statusline', 'install', 'src'])
    .sort()
    .map((path) => readFileSync(path, 'utf8'))
    .join(''),
).slice(0, 16);

const shared = {
  define: { 'process.env.MEMTOLL_BUILD_ID': JSON.stringify(buildId) },
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** The estimator's weights are a bundle of their own, which the others load when they need it. */
const lazyWeights: Plugin = {
  name: 'lazy-weights',
  setup: (builder) =>
    builder.onResolve({ filter: /^\.\/weigh\.js$/ }, () => ({ path: resolve('hooks/lazy-weigh.ts') })),
};

/**
 * Every part of the command line imports the summary's code, which then lies in one file. It would otherwise be
 * fifty, and Node takes about a millisecond to load each.
 */
const summaryInOneFile: Plugin = {
  name: 'summary-in-one-file',
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'entry-point' || (kind === 'dynamic-import' && !resolveDir.includes('node_modules'))
        ? { namespace: 'part', path: relative('.', resolve(resolveDir, path)).replaceAll('\\', '/') }
        : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: `${path.endsWith('bin.ts') ? '#!/usr/bin/env node\n' : ''}import './src/commands/summary/run.js'; export * from './${path}';`,
      resolveDir: '.',
    }));
  },
};

function collectLicences(metafiles: readonly Metafile[]): string {
  const folders = metafiles
    .flatMap((metafile) => Object.keys(metafile.inputs))
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(folders)]
    .sort()
    .flatMap((folder) => {
      const files = readdirSync(folder).filter((name) => /^(?:licen[cs]e|notice)(?:\.\w+)?$/i.test(name));
      return files.map(
        (file) => `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(folder, file), 'utf8')}`,
      );
    })
    .join('\n\n');
}

/** Node starts CommonJS about 10 ms sooner, but esbuild splits a program into parts only as ES modules. */
async function rewriteAsCommonJs({ outputs }: Metafile): Promise<void> {
  // This comes first. Without it, esbuild would take a whole part for that part's default export.
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  await build({
    entryPoints: Object.keys(outputs),
    outdir: 'dist',
    allowOverwrite: true,
    format: 'cjs',
    platform: 'node',
    minifyWhitespace: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
}

const kitOptions = {
  ...shared,
  plugins: [lazyWeights],
  outdir: 'dist/kit',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  minify: true,
} satisfies BuildOptions;

rmSync('dist', { recursive: true, force: true });
const [kit, line, cli, library] = await Promise.all([
  build({
    ...kitOptions,
    entryPoints: [
      ...['session-start', 'instructions-loaded', 'post-tool-use', 'session-end'].map((name) => ({
        in: `hooks/${name}.ts`,
        out: name,
      })),
      { in: 'statusline/main.ts', out: 'statusline' },
      { in: 'statusline/previous-line.ts', out: 'previous-line' },
      { in: 'hooks/deferred.ts', out: 'deferred' },
      { in: 'hooks/archiver.ts', out: 'archiver' },
      { in: 'src/tokens/weigh.ts', out: 'weigh' },
    ],
  }),
  build({
    ...kitOptions,
    entryPoints: ['statusline/print-line.ts'],
    // statusline/main.ts compiles this file as it stands, and calls the function.
    banner: { js: '(function (module, require) {' },
    footer: { js: '})' },
  }),
  build({
    ...shared,
    entryPoints: {
      memtoll: 'src/cli/bin.ts',
      worker: 'src/cli/worker.ts',
      background: 'src/cli/background.ts',
      'plugin-report': 'install/plugin/report-hook.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    format: 'esm',
    splitting: true,
    plugins: [summaryInOneFile],
    minifySyntax: true,
  }),
  build({
    ...shared,
    entryPoints: ['src/library.ts'],
    outdir: 'dist/library',
    format: 'esm',
    // Some libraries are CommonJS, and ask for Node's own modules with `require`.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }),
  execa('tsc', ['--project', 'tsconfig.types.json'], { preferLocal: true, stdout: 2, stderr: 2 }),
]);
await rewriteAsCommonJs(cli.metafile);
writeFileSync('dist/library/package.json', '{ "type": "module" }\n');
await buildPlugin();
chmodSync('dist/memtoll.js', 0o755);
// The `open` library looks for this script beside its own code.
cpSync('node_modules/open/xdg-open', 'dist/chunks/xdg-open');
for (const [name, command] of Object.entries({ config: 'config', plan: 'trim' })) {
  const { stdout } = await execa(process.execPath, ['dist/memtoll.js', command, '--schema']);
  writeFileSync(`dist/${name}.schema.json`, `${stdout}\n`);
}
writeFileSync('dist/sample.json.gz', gzipSync(JSON.stringify(packSample())));
writeFileSync('dist/BUNDLED-LICENSES.txt', collectLicences([kit, line, cli, library].map(({ metafile }) => metafile)));
// Written last: it marks the build as whole, and tells the architecture test what each bundle holds.
writeFileSync(
  'dist/kit-inputs.json',
  JSON.stringify(
    Object.fromEntries(
      Object.entries({ ...kit.metafile.outputs, ...line.metafile.outputs }).map(([path, { inputs }]) => [
        path,
        Object.keys(inputs),
      ]),
    ),
  ),
);
