// Text that came from a file counts when the file is memory, by whatever route it came.
import type { FileText } from '../../claude/transcript/row.js';
import { isInMemoryFolder, isInstructionsFile, isProseFile, matchesPointedGlob } from '../../memory/kinds.js';
import { measureUnhashed } from '../../memory/loaded-text.js';
import type { Kind } from '../../memory/source-kinds.js';
import { pathKey } from '../../system/paths.js';
import { estimateSize } from '../../tokens/estimate.js';
import type { ResidentLoad } from '../model.js';
import { REASON_TRAITS } from '../reasons.js';
import { addWrapper, getMeasureContext, noteLoad, notePointers } from './loads.js';
import { findSavedSource } from './saved-outputs.js';
import { getMainFold, getRules, type Step } from './state.js';

export function isTopic(step: Step, path: string): boolean {
  const main = getMainFold(step).threads[0];
  const own = step.thread.indexFolders;
  return isInMemoryFolder(path, step.thread === main ? own : [...own, ...main.indexFolders]);
}

/** The client's worktrees lie inside the project, and hold the same files that its memory names. */
function listKeys(path: string): string[] {
  const key = pathKey(path);
  return key.includes('/.claude/worktrees/') ? [key, key.replace(/\/\.claude\/worktrees\/[^/]+(?=\/)/, '')] : [key];
}

/** The kind of a file of instructions, be it loaded, as an import is, or only named like one. */
export function classifyInstructions(step: Step, path: string): 'instructions' | 'scoped' | undefined {
  const main = getMainFold(step).threads[0];
  for (const key of listKeys(path)) {
    const kind = step.thread.loadedFiles[key] ?? main.loadedFiles[key];
    if (typeof kind === 'string') return kind;
  }
  return isInstructionsFile(path) ? 'scoped' : undefined;
}

/** What reading this path counts as, if it is memory. */
export function classifyRead(step: Step, path: string): Kind | undefined {
  if (isTopic(step, path)) return 'topic';
  const kind = classifyInstructions(step, path) ?? findSavedSource(step, path)?.kind;
  if (kind) return kind;
  const { pointed, hasLaunched } = step.thread;
  // The first prompt's rows come before launch memory, so any document among them may yet turn out to be named.
  const isNamed = isProseFile(path) && (!hasLaunched || listKeys(path).some((key) => pointed.includes(key)));
  return isNamed || matchesPointedGlob(path, getRules(step)) ? 'pointed' : undefined;
}

/** Once launch memory is known, decides which of the files that came before it are memory. */
export function settleEarlyReads(step: Step): void {
  const { thread } = step;
  thread.hasLaunched = true;
  const settled: ResidentLoad[] = [];
  for (const load of thread.ledger.resident) {
    if (load.runs.length === 0 && REASON_TRAITS[load.reason].isExcerpt) {
      const kind = classifyRead(step, load.name);
      if (!kind) continue;
      load.kind = kind;
    }
    settled.push(load);
  }
  thread.ledger.resident = settled;
  thread.unsized = thread.unsized.filter(({ name, cause }) => cause !== 'mixedOutput' || classifyRead(step, name));
}

type HowRead = Pick<ResidentLoad, 'reason'> & Partial<ResidentLoad> & { wrapperCharacters?: number };

/** Returns whether the file is memory. */
export function noteRead(step: Step, { path, text }: FileText, { wrapperCharacters = 0, ...how }: HowRead): boolean {
  const kind = how.kind ?? classifyRead(step, path);
  if (!kind || text === '') return false;
  // A pointed document is not itself a pointer, or every README that it links would count as memory.
  const topic = kind === 'topic' ? measureUnhashed(path, { text }, getMeasureContext(step)) : undefined;
  if (topic) notePointers(step, topic.names);
  const size = addWrapper(topic?.size ?? estimateSize(text), wrapperCharacters);
  noteLoad(step, { placement: 'conversation', ...how, name: findSavedSource(step, path)?.name ?? path, kind, size });
  return true;
}
