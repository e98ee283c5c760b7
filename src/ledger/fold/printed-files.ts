// A skill or a slash command can print a memory file into its own text. That is a copy of the file.
import type { EntryOfType } from '../../claude/transcript/row.js';
import { listLaunchFiles } from '../../memory/launch-set.js';
import { parentFolder, resolvePath } from '../../system/paths.js';
import { matchLines } from './match-lines.js';
import { noteRead } from './reads.js';
import type { Step } from './state.js';
import { getProject } from './state.js';

/** A skill's own text may share a line with memory, but not this many in a row. */
const LEAST_UNMARKED_LINES = 5;

function listKnownMemory(step: Step, isMarked: boolean): string[] {
  const { loadedFiles, pointed, indexFolders, hasLaunched } = step.thread;
  // The first prompt's rows come before launch memory.
  const coming = hasLaunched ? undefined : step.context.launchOnDisk(getProject(step));
  const launch = coming ? listLaunchFiles(coming) : [];
  const loaded = [...Object.keys(loadedFiles), ...launch.map(({ path }) => path)];
  if (!isMarked) return [...new Set(loaded)];
  const folders = [...indexFolders, ...(coming?.index ? [parentFolder(coming.index.path)] : [])];
  const notes = folders.flatMap((cwd) =>
    step.reading.transcript.disk.listFiles(cwd).map((name) => resolvePath(name, { cwd, home: step.context.home })),
  );
  return [...new Set([...loaded, ...notes, ...pointed, ...launch.flatMap(({ names }) => names)])];
}

/** Notes each memory file in the text, and gives the text without them. */
export function takePrintedFiles(step: Step, { text, printed }: EntryOfType<'addedText'>, via: string): string {
  let rest = text;
  const { disk } = step.reading.transcript;
  const files = listKnownMemory(step, printed !== undefined).map((path) => ({ path, text: disk.readText(path) ?? '' }));
  for (const [at, piece] of (printed ?? [text]).entries()) {
    const lines = piece.split('\n');
    const matched = matchLines(lines, files, []);
    const owners = step.context.settleOwners?.(`${step.rowId} ${at}`, matched) ?? matched;
    for (const path of new Set(owners.filter((owner) => owner !== undefined))) {
      const own = lines.filter((_, line) => owners[line] === path);
      const copy = own.join('\n');
      if (!printed && (own.filter((line) => line.trim()).length < LEAST_UNMARKED_LINES || !text.includes(copy)))
        continue;
      if (noteRead(step, { path, text: copy }, { reason: 'printed', via })) rest = rest.replace(copy, '');
    }
  }
  return rest;
}
