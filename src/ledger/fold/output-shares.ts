// Finds which lines of a tool's output came from which memory file, so that none is billed for its neighbours.
import { isGlob, type OutputPart, stripGlob } from '../../claude/shell-files.js';
import { compileGlob } from '../../system/glob.js';
import { hashText } from '../../system/hash.js';
import { memoize } from '../../system/memoize.js';
import { isInside, pathKey, resolvePath } from '../../system/paths.js';
import { matchLines } from './match-lines.js';
import { classifyRead, isTopic } from './reads.js';
import type { Step } from './state.js';

/** `notes.md:12:text` for a match, `notes.md-11-text` for a line beside one. */
const MATCHED_FILE = /^((?:[a-zA-Z]:)?[^:\n]{1,300}?\.(?:mdx?|txt|rst|jsonl?|ya?ml))[:-]/;
const CLIENT_WORKTREE = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

type FilesPart = Extract<OutputPart, { type: 'files' }>;
/** Some lines of the output, and the parts that printed them. */
type Stretch = { lines: string[]; parts: OutputPart[] };

export interface Shares {
  /** By path. Some of these may not be memory. */
  lines: Map<string, string[]>;
  /** Memory files whose lines could not be told from the rest. */
  unknown: string[];
}

const looksLikeFile = (path: string): boolean => !isGlob(path) && /[^\\/]\.\w+$/.test(path);

/** Cuts the output at the lines that the command echoed. One that also occurs in the files is no safe place to cut. */
function splitAtEchoes(lines: string[], output: readonly OutputPart[]): Stretch[] {
  const echoes = output.flatMap((part) => (part.type === 'line' ? part.hash : []));
  const hashes = echoes.length > 0 ? lines.map((line) => hashText(line.trim())) : [];
  const count = (all: readonly string[], hash: string): number => all.filter((each) => each === hash).length;
  const stretches: Stretch[] = [];
  let [start, parts]: [number, OutputPart[]] = [0, []];
  for (const part of output) {
    if (part.type !== 'line') parts.push(part);
    else if (count(hashes, part.hash) === count(echoes, part.hash) && hashes.includes(part.hash, start)) {
      const end = hashes.indexOf(part.hash, start);
      stretches.push({ lines: lines.slice(start, end), parts });
      [start, parts] = [end + 1, []];
    }
  }
  return [...stretches, { lines: lines.slice(start), parts }];
}

/** The files that a glob stands for: those on disk today, and those that memory names. */
function expandGlob(step: Step, glob: string): string[] {
  const folder = stripGlob(glob);
  const matches = compileGlob(pathKey(glob));
  const from = { cwd: folder, home: step.context.home };
  const onDisk = step.reading.transcript.disk.listFiles(folder).map((name) => resolvePath(name, from));
  return (onDisk.length > 0 ? onDisk.sort() : step.thread.pointed).filter((path) => matches(pathKey(path)));
}

/** For each line, the file that a search named at its start. */
function readSearchPrefixes(step: Step, { lines }: Stretch, searches: readonly FilesPart[]): (string | undefined)[] {
  const several = searches.filter(({ paths }) => paths.length > 1 || !paths.every(looksLikeFile));
  const findFile = memoize((prefix: string): string | undefined => {
    for (const { cwd, paths } of several) {
      // A fork writes its own folder on the rows that it copies, also where they were made in a worktree.
      for (const folder of [cwd, ...paths.flatMap((root) => CLIENT_WORKTREE.exec(root) ?? [])]) {
        const path = resolvePath(prefix, { cwd: folder, home: step.context.home });
        if (paths.some((root) => isInside(path, stripGlob(root)))) return path;
      }
    }
    return undefined;
  });
  return lines.map((line) => {
    const prefix = several.length > 0 ? MATCHED_FILE.exec(line)?.[1] : undefined;
    return prefix && findFile(prefix);
  });
}

function findOwners(step: Step, key: string, stretch: Stretch, unknown: string[]): (string | undefined)[] {
  const { lines } = stretch;
  const parts = stretch.parts.filter((part) => part.type === 'files');
  const paths = [...new Set(parts.flatMap((part) => part.paths))];
  const hasOnlyFiles = parts.length === stretch.parts.length;
  const [only] = paths;
  if (hasOnlyFiles && only && paths.length === 1 && (looksLikeFile(only) || !(parts[0]?.isSearch || isGlob(only))))
    return lines.map(() => only);

  const prefixed = readSearchPrefixes(
    step,
    stretch,
    parts.filter(({ isSearch }) => isSearch),
  );
  // A search of several files names each one, unless it was told not to.
  const hasPrefixes = prefixed.some(Boolean);
  const printed = parts.filter(
    ({ isSearch, paths: own }) => !isSearch || !hasPrefixes || (own.length === 1 && own.every(looksLikeFile)),
  );
  const files = [...new Set(printed.flatMap((part) => part.paths))].flatMap((path) => {
    if (isGlob(path)) return expandGlob(step, path);
    return !looksLikeFile(path) && isTopic(step, path) ? expandGlob(step, `${path}/*`) : path;
  });
  const memory = files.filter((path) => classifyRead(step, path));
  const { disk } = step.reading.transcript;
  const matched = matchLines(
    lines,
    memory.map((path) => ({ path, text: disk.readText(path) ?? '' })),
    prefixed,
  );
  const owners = (printed.length > 0 && step.context.settleOwners?.(key, matched)) || matched;

  // What is left over is memory only if nothing else printed.
  const named = parts.filter(({ isSearch }) => !isSearch).flatMap((part) => part.paths);
  const unmatched = named.filter((path) => memory.includes(path) && !owners.includes(path));
  const isAllMemory = hasOnlyFiles && named.length > 0 && paths.every((path) => classifyRead(step, stripGlob(path)));
  if (!isAllMemory) {
    if (lines.some((line) => line.trim() !== '')) unknown.push(...unmatched);
    return owners;
  }
  let last = owners.find(Boolean) ?? stripGlob(only as string);
  return owners.map((owner, at) => {
    last = owner ?? last;
    return owner ?? unmatched[Math.floor((at / lines.length) * unmatched.length)] ?? last;
  });
}

export function shareOutput(step: Step, callKey: string, text: string, output: readonly OutputPart[]): Shares {
  const shares: Shares = { lines: new Map(), unknown: [] };
  for (const [index, stretch] of splitAtEchoes(text.split('\n'), output).entries()) {
    findOwners(step, `${callKey} ${index} ${stretch.lines.length}`, stretch, shares.unknown).forEach((owner, at) => {
      if (owner === undefined) return;
      if (!shares.lines.has(owner)) shares.lines.set(owner, []);
      shares.lines.get(owner)?.push(stretch.lines[at] as string);
    });
  }
  return shares;
}
