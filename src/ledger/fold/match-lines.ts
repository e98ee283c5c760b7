// Output that does not say where one file ends is compared with the files. They only tell whose a line is:
// the text that is sized is always the transcript's, so a file that has grown since adds nothing.
import type { FileText } from '../../claude/transcript/row.js';
import { groupBy } from '../../system/statistics.js';

/** A shorter line could be anyone's, so it counts only beside another line of the same file. */
const DISTINCT_CHARACTERS = 12;
const LINE_NUMBER = /^\s*\d+[\t:-]/;

/** For each line, the file that holds it. Lines in `known` keep their owner. */
export function matchLines(
  lines: readonly string[],
  files: readonly FileText[],
  known: readonly (string | undefined)[],
): (string | undefined)[] {
  const owners = [...known];
  if (files.length === 0) return owners;
  const linesByFile = new Map(
    files.map(({ path, text }) => [path, new Set(text.split('\n').map((line) => line.trim()))]),
  );
  const holds = (path: string | undefined, line: string): boolean => {
    const own = linesByFile.get(path ?? '');
    return own !== undefined && (own.has(line.trim()) || own.has(line.replace(LINE_NUMBER, '').trim()));
  };
  // Of several files that hold a line, it is from the one that holds most of the lines after it.
  const findOwner = (start: number): string | undefined => {
    let holders = files.filter(({ path }) => holds(path, lines[start] as string));
    for (let at = start + 1; at < lines.length && holders.length > 1; at++) {
      const remaining = holders.filter(({ path }) => holds(path, lines[at] as string));
      if (remaining.length === 0) break;
      holders = remaining;
    }
    return holders[0]?.path;
  };
  for (const [at, line] of lines.entries()) {
    if (owners[at] !== undefined) continue;
    if (holds(owners[at - 1], line)) owners[at] = owners[at - 1];
    else if (line.trim().length >= DISTINCT_CHARACTERS) owners[at] = findOwner(at);
  }
  for (let at = lines.length - 2; at >= 0; at--)
    if (owners[at] === undefined && holds(owners[at + 1], lines[at] as string)) owners[at] = owners[at + 1];
  // A preview can be cut right after the first line of the next file.
  const byFirstLine = groupBy(files, ({ text }) => text.split('\n', 1)[0]?.trim());
  for (const [at, line] of lines.entries()) {
    if (owners[at] !== undefined || owners[at - 1] === undefined || line.trim() === '') continue;
    const opened = byFirstLine.get(line.trim());
    if (opened?.length === 1) owners[at] = opened[0]?.path;
  }
  return owners;
}
