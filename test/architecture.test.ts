import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { ROOT } from './support/home.js';

/** A folder may import from its own line and from the lines below it. */
const LAYERS = [
  'src/cli src/library.ts',
  'src/commands',
  'src/terminal',
  'src/audit src/trial src/recall src/export',
  'src/cut',
  'src/project',
  'hooks statusline install',
  'src/output',
  'src/figures',
  'src/history',
  'src/ledger',
  'src/memory',
  'src/claude',
  'src/config src/tokens src/pricing src/markdown',
  'src/system',
].map((line) => line.split(' '));
const PURE_FOLDERS = ['src/output', 'src/figures', 'src/ledger', 'src/pricing', 'src/markdown'];
const DOES_IO = /^(?:node:(?!path$|buffer$)|execa|tinyglobby|open$)/;

const sources = globSync('{src,hooks,statusline,install}/**/*.{ts,cts}', { cwd: ROOT });
const imports = sources.flatMap((file) =>
  [
    ...readFileSync(join(ROOT, file), 'utf8').matchAll(
      /^(?:import|export)( type)? (?:[^;'=]*? from )?'([^']+)'|\bimport\('([^']+)'\)/gm,
    ),
  ].map(([, type, named, loaded]) => {
    const path = named ?? loaded;
    const isOurs = path.startsWith('.');
    const target = isOurs ? posix.join(posix.dirname(file), path).replace(/\.(c?)js$/, '.$1ts') : path;
    return { file, target, isOurs, isType: Boolean(type) };
  }),
);
const findLayer = (file) => LAYERS.findIndex((layer) => layer.some((part) => `${file}/`.startsWith(`${part}/`)));

it('puts every file in a layer, and lets it import only from that layer or a lower one', () => {
  expect(sources.filter((file) => findLayer(file) < 0)).toEqual([]);
  const own = imports.filter(({ isOurs, target }) => isOurs && target !== 'package.json');
  expect(own.length).toBeGreaterThan(sources.length);
  expect(own.filter(({ file, target }) => findLayer(target) < findLayer(file))).toEqual([]);
});

it.each(PURE_FOLDERS)('%s does no I/O, itself or through what it imports', (folder) => {
  const reached = new Set(sources.filter((file) => file.startsWith(`${folder}/`)));
  for (const from of reached)
    for (const { file, target, isType } of imports) if (file === from && !isType) reached.add(target);
  expect(reached.size).toBeGreaterThan(1);
  expect([...reached].filter((path) => DOES_IO.test(path))).toEqual([]);
});

const findFolder = (file) =>
  file.split('/', file.startsWith('src/commands/') ? 3 : file.startsWith('src/') ? 2 : 1).join('/');

it.each(['src/commands/', 'src/audit src/trial src/recall src/export'])('keeps %s apart from each other', (folders) => {
  const isAmong = (file) => folders.split(' ').some((folder) => file.startsWith(folder));
  const among = imports.filter(({ file, target }) => isAmong(file) && isAmong(target));
  expect(among.length).toBeGreaterThan(0);
  expect(among.filter(({ file, target }) => findFolder(file) !== findFolder(target))).toEqual([]);
});

it('has no import cycle, not even through types', () => {
  const path = [];
  const done = new Set();
  const visit = (file) => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(' > ')];
    if (done.has(file)) return [];
    path.push(file);
    const cycles = imports.filter((each) => each.file === file && each.isOurs).flatMap(({ target }) => visit(target));
    done.add(path.pop());
    return cycles;
  };
  expect(sources.flatMap(visit)).toEqual([]);
});
