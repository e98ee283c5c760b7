// Files that the client attaches to a message by itself.
import type { EntryOfType, FileText } from '../../claude/transcript/row.js';
import { pathKey } from '../../system/paths.js';
import { addWrapper, measureFile, noteFile } from './loads.js';
import { noteRead } from './reads.js';
import type { Step } from './state.js';

function noteLazyFile(step: Step, { path, text }: FileText, isRule: boolean, wrapperCharacters: number): void {
  const { ledger } = step.thread;
  // The transcript wins over the hook's report of the same load.
  ledger.resident = ledger.resident.filter(
    (load) =>
      load.evidence !== 'hook' ||
      load.kind !== 'scoped' ||
      load.runs.length > 0 ||
      pathKey(load.name) !== pathKey(path),
  );
  const facts = measureFile(step, path, text);
  noteFile(
    step,
    { ...facts, size: addWrapper(facts.size, wrapperCharacters) },
    { kind: 'scoped', reason: isRule ? 'pathMatched' : 'folderUsed', placement: 'attached' },
  );
}

export function foldFiles(
  step: Step,
  { route, files, wrapperCharacters: whole, newFolder }: EntryOfType<'files'>,
): void {
  if (newFolder) step.thread.movedTo = newFolder;
  const wrapperCharacters = whole / files.length;
  const how = { placement: 'attached', wrapperCharacters } as const;
  for (const file of files) {
    if (route === 'nested' || route === 'rule') noteLazyFile(step, file, route === 'rule', wrapperCharacters);
    else if (route === 'newFolder') {
      const facts = measureFile(step, file.path, file.text);
      const size = addWrapper(facts.size, wrapperCharacters);
      noteFile(step, { ...facts, size }, { kind: 'instructions', reason: 'newFolder', placement: 'conversation' });
    } else if (route === 'recalled') noteRead(step, file, { ...how, reason: 'recalled', kind: 'topic' });
    else if (route === 'changed') noteRead(step, file, { ...how, reason: 'changedOnDisk' });
    else noteRead(step, file, { ...how, reason: step.thread.compactionOffset < 0 ? 'attached' : 'reattached' });
  }
}
