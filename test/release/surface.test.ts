// Everything that release 0.2.0 documents is still offered. Additions pass.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../support/home.js';
import { createReleasedHome, readFixture } from './released-home.js';
import { JSON_RUNS, listFields, listFlags } from './surface.js';

const released = readFixture('0.2.0', 'surface');
const place = createReleasedHome('0.2.0');
const findMissing = (wanted, offered) => wanted.filter((item) => !offered.includes(item));

beforeAll(() => {
  place.git('init', '-q');
  place.git('add', '.');
  place.git('commit', '-qm', 'Start');
});
afterAll(place.remove);

test.each(Object.keys(released.flags))('%s keeps its flags', async (command) => {
  const { stdout } = await place.memtoll([command, '--help']);
  expect(stdout).toContain(`memtoll ${command}`);
  expect(findMissing(released.flags[command], listFlags(stdout))).toEqual([]);
});

test.each(Object.keys(JSON_RUNS))('%s keeps its JSON fields', async (command) => {
  const output = await place.json(JSON_RUNS[command]);
  expect(output.schema).toBe(1);
  // `nextStep` may be null, and is so where nothing would save money.
  const expected = released.fields[command].filter((field) => !field.startsWith('nextStep.'));
  expect(findMissing(expected, listFields(output))).toEqual([]);
});

test('an audit finding keeps its fields, and exits 1', async () => {
  place.write('../other/CLAUDE.md', '# Other\n\n@docs/missing.md\n');
  const { stdout, exitCode } = await place.memtoll(['audit', '../other', '--json']);
  const fields = ['number', 'group', 'rule', 'path', 'lines', 'evidence', 'savedTokens', 'command'];
  expect(findMissing(fields, listFields(JSON.parse(stdout).findings[0]))).toEqual([]);
  expect(exitCode).toBe(1);
});

test('export keeps the fields of its rows', async () => {
  const rows = (await place.memtoll(['export', '--all'])).stdout.split('\n').map((line) => JSON.parse(line));
  for (const [type, fields] of Object.entries(released.exportFields))
    expect(findMissing(fields, Object.keys(rows.find((row) => row.type === type)))).toEqual([]);
});

test.each(Object.entries(released.csvColumns))('CSV by %s keeps its columns, in their order', async (by, columns) => {
  const { stdout } = await place.memtoll(['--all', '--by', by, '--format', 'csv']);
  expect(stdout.slice(0, columns.length)).toBe(columns);
});

test('every config key is still accepted', async () => {
  const config = {
    $schema: 'memtoll.schema.json',
    budgetTokens: 25000,
    segments: ['mem', 'cache', 'share', 'carried', 'warning', 'extensions'],
    stepWarningTokens: 5000,
    from: ['~/.claude-work'],
    audit: { ignore: [{ rule: 'duplicate', path: 'packages/legacy', text: 'twice' }] },
    previousStatusLineTimeoutMs: 500,
    pointed: ['docs/decisions/**'],
    memoryServers: ['notes'],
    captureFolders: ['~/capture'],
    prices: { proxy: { input: 3, output: 15, cacheRead: 0.3, cacheWrite5m: 4, cacheWrite1h: 6 } },
    priceMultiplier: 0.8,
    check: { budgetTokens: 9, base: 'main', maxGrowthTokens: 5, fileBudgetTokens: { '*.md': 9 }, model: 'opus' },
  };
  const MEMTOLL_HOME = join(place.root, 'configured');
  place.write(join(MEMTOLL_HOME, 'config.json'), JSON.stringify(config));
  const { stdout, stderr, exitCode } = await place.memtoll(['config'], { env: { MEMTOLL_HOME } });
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  expect(stdout).toContain('25000');
});

test('the package keeps its entry points', () => {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(manifest.bin).toHaveProperty('memtoll');
  expect(
    findMissing(['.', './config.schema.json', './plan.schema.json', './package.json'], Object.keys(manifest.exports)),
  ).toEqual([]);
  const declared = readFileSync(join(ROOT, manifest.exports['.'].types), 'utf8').match(/\w+/g);
  const types = 'Figures SourceFigures Evidence Kind Load Request MemoryFile MemoryTree SessionRecord Summary';
  expect(findMissing(types.split(' '), declared)).toEqual([]);
});

test('the library keeps its exports, and they take the same arguments', async () => {
  const library = await import(pathToFileURL(join(ROOT, 'dist/library/library.js')).href);
  expect(findMissing(released.exports, Object.keys(library))).toEqual([]);
  expect(library.countTokens('A few plain words.', 'claude-opus-4-8')).toBeGreaterThan(2);
  expect(library.tokensIn([3, 4], 'claude-opus-4-8')).toBe(4);
  expect(library.scanMemory(place.project, place.env).files[1].path).toBe(join(place.project, 'CLAUDE.md'));
  const record = library.readSession(join(place.transcripts, 'logged.jsonl'), place.env);
  expect(library.summarizeSessions([record]).totals.requests).toBe(2);
  expect(() => library.readSession(join(place.root, 'none.jsonl'), place.env)).toThrow(library.MemtollError);
});
