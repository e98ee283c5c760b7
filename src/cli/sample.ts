import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writePrivate } from '../platform/private-files.js';
import { SAMPLE_HOME, SAMPLE_PROJECT, sampleFiles } from '../sample/history.js';
import type { Cli } from './terminal.js';

/** Runs a command on the sample, from real files in a scratch folder, so that it takes the same path as real history. */
export async function withSample<Result>(cli: Cli, use: (sample: Cli) => Result | Promise<Result>): Promise<Result> {
  const claude = mkdtempSync(join(tmpdir(), 'memtoll-sample-'));
  try {
    for (const [path, text] of sampleFiles(Date.now())) writePrivate(join(claude, path), text);
    return await use({
      ...cli,
      cwd: SAMPLE_PROJECT,
      where: { env: {}, home: SAMPLE_HOME, claude, managed: claude, state: join(claude, 'memtoll') },
    });
  } finally {
    rmSync(claude, { recursive: true, force: true });
  }
}

export const SAMPLE_NOTICE = 'This is a bundled sample, not your data.';
