// The bundled sample: a made-up home with two projects, their memory files and two weeks of sessions.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { makePathSlug, withSlashes } from '../system/paths.js';
import { writePrivate } from '../system/private-files.js';
import { listAncestors } from '../system/repository.js';
import { startOfDay } from '../system/time.js';
import type { Caller } from './caller.js';

export const SAMPLE_HOME = '/sample';
export const SAMPLE_PROJECT = `${SAMPLE_HOME}/api`;
export const SAMPLE_NOTICE = 'This is a bundled sample, not your data.';

/** What the build leaves in `sample.json.gz`. Paths start from the sample's home. */
export interface PackedSample {
  lastDay: number;
  files: [path: string, text: string][];
}

const escapeForJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Writes the sample into `home`, with its paths moved there and its times moved so that its last day is today. */
export function unpackSample({ lastDay, files }: PackedSample, home: string): void {
  const moveSlug = (path: string): string => path.replace(`/${makePathSlug(SAMPLE_HOME)}-`, `/${makePathSlug(home)}-`);
  const movePath = (path: string): string => escapeForJson(join(home, moveSlug(path.slice(SAMPLE_HOME.length))));
  const shiftMs = startOfDay(Date.now()) - lastDay;
  const moveTimes = (text: string): string =>
    text
      .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) + shiftMs).toISOString())
      .replace(/(?<="startTime":)\d+/g, (time) => String(Number(time) + shiftMs));
  const paths = new RegExp(`${SAMPLE_HOME}/[\\w./-]+`, 'g');
  for (const [path, text] of files) writePrivate(join(home, moveSlug(path)), moveTimes(text.replace(paths, movePath)));
}

/** The scratch folder can lie inside the user's home, whose memory files must not join the sample's. */
function excludeFilesAbove(home: string): void {
  const claudeMdExcludes = listAncestors(home)
    .filter((folder) => folder !== home)
    .flatMap((folder) => ['*.md', '.claude/**'].map((name) => withSlashes(join(folder, name))));
  writePrivate(join(home, 'api/.claude/settings.local.json'), JSON.stringify({ claudeMdExcludes }));
}

/** Runs a command on the sample, from real files in a scratch folder, so that it takes the same path as real history. */
export async function withSample<Result>(
  caller: Caller,
  use: (sample: Caller) => Result | Promise<Result>,
): Promise<Result> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'memtoll-sample-')));
  const claude = join(home, '.claude');
  try {
    const packed = readFileSync(join(caller.shippedFolder, '..', 'sample.json.gz'));
    unpackSample(JSON.parse(gunzipSync(packed).toString()), home);
    excludeFilesAbove(home);
    const where = { env: {}, home, claude, managed: join(home, 'managed'), state: join(claude, 'memtoll') };
    return await use({ ...caller, cwd: join(home, 'api'), where, leaveForLater: undefined });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** A copy of plain data or text in which the scratch folder of `sample` is `/sample`. */
export const hideScratchFolder = <Value extends object | string>(value: Value, { where }: Caller): Value =>
  JSON.parse(
    JSON.stringify(value)
      .replaceAll(escapeForJson(where.home), SAMPLE_HOME)
      .replaceAll(makePathSlug(where.home), makePathSlug(SAMPLE_HOME)),
  );
