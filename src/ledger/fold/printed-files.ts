// A skill, a slash command or a saved output can hold the text of a memory file. That is a copy of the file.
import type { EntryOfType } from '../../claude/transcript/row.js';
import { listLaunchFiles } from '../../memory/launch-set.js';
import { parentFolder, resolvePath } from '../../system/paths.js';
import type { ResidentLoad } from '../model.js';
import { matchLines } from './match-lines.js';
import { noteRead } from './reads.js';
import { getLaunchFolder, getMainFold, type Step } from './state.js';

/** A skill's own text may share a line with memory, but not this many in a row. */
const LEAST_UNMARKED_LINES = 5;

/** Memory may name a skill's own file, whose text is then no copy of anything. */
const DEFINITION = /[\\/](?:SKILL\.md$|commands[\\/])/i;

function listKnownMemory(step: Step): string[] {
  const threads = [step.thread, getMainFold(step).threads[0]];
  // The first prompt's rows come before launch memory.
  const coming = threads.some(({ hasLaunched }) => hasLaunched)
    ? undefined
    : step.context.launchOnDisk(getLaunchFolder(step));
  const folders = [
    ...threads.flatMap(({ indexFolders }) => indexFolders),
    ...(coming?.index ? [parentFolder(coming.index.path)] : []),
  ];
  const paths = [
    ...threads.flatMap(({ loadedFiles }) => Object.keys(loadedFiles)),
    ...(coming ? listLaunchFiles(coming).flatMap(({ path, names }) => [path, ...names]) : []),
    ...[...new Set(folders)].flatMap((cwd) =>
      step.reading.transcript.disk.listFiles(cwd).map((name) => resolvePath(name, { cwd, home: step.context.home })),
    ),
    ...step.thread.pointed,
  ];
  return [...new Set(paths)].filter((path) => !DEFINITION.test(path));
}

/** Notes each memory file in the text, and gives the text without them. */
export function takePrintedFiles(
  step: Step,
  { text, printed }: Pick<EntryOfType<'addedText'>, 'text' | 'printed'>,
  how: Pick<ResidentLoad, 'via' | 'placement' | 'toolUseId'>,
): string {
  let rest = text;
  const { disk } = step.reading.transcript;
  const files = listKnownMemory(step).map((path) => ({ path, text: disk.readText(path) ?? '' }));
  for (const [at, piece] of (printed ?? [text]).entries()) {
    const lines = piece.split('\n');
    const matched = matchLines(lines, files, []);
    const owners = step.context.settleOwners?.(`${step.rowId} ${how.via} ${at}`, matched) ?? matched;
    for (const path of new Set(owners.filter((owner) => owner !== undefined))) {
      const own = lines.filter((_, line) => owners[line] === path);
      const copy = own.join('\n');
      if (!printed && (own.filter((line) => line.trim()).length < LEAST_UNMARKED_LINES || !text.includes(copy)))
        continue;
      if (noteRead(step, { path, text: copy }, { reason: 'printed', ...how })) rest = rest.replace(copy, '');
    }
  }
  return rest;
}
