import { type FileFacts, type MeasureContext, measureLoadedText } from '../../memory/loaded-text.js';
import { pathKey } from '../../system/paths.js';
import { type Size, sizeOfProse, sumSizes } from '../../tokens/size.js';
import { addLoad } from '../ledger.js';
import type { ResidentLoad, Unsized } from '../model.js';
import { getLaunchFolder, type Step } from './state.js';

export type NewLoad = Pick<ResidentLoad, 'name' | 'kind' | 'size' | 'reason' | 'placement'> & Partial<ResidentLoad>;

export function noteLoad(step: Step, load: NewLoad): void {
  // Every field is spelled out, in one order, because billing is much slower over objects of many shapes.
  addLoad(step.thread.ledger, {
    name: load.name,
    kind: load.kind,
    evidence: load.evidence ?? 'transcript',
    size: load.size,
    at: step.at,
    reason: load.reason,
    via: load.via,
    origin: load.origin,
    runs: [],
    parts: load.parts,
    mergedCopies: load.mergedCopies,
    hash: load.hash,
    cutLines: load.cutLines,
    durationMs: load.durationMs,
    toolUseId: load.toolUseId,
    output: load.output,
    placement: load.placement,
    offset: load.offset ?? step.offset,
    rowId: load.offset === undefined ? step.rowId : undefined,
    isAbandoned: undefined,
    isOffChain: undefined,
    isLate: load.isLate,
    sentOffset: undefined,
    prefixEnd: load.prefixEnd,
    prefixEnds: load.prefixEnds,
  });
}

/** Says that a source was in the prompt, though no record gives its text. */
export function noteUnsized({ thread }: Step, unsized: Unsized): void {
  if (!thread.unsized.some(({ name, cause }) => name === unsized.name && cause === unsized.cause))
    thread.unsized.push(unsized);
}

export function notePointers(step: Step, names: readonly string[]): void {
  if (names.length > 0) step.thread.pointed = [...new Set([...step.thread.pointed, ...names])];
}

/** A memory file: its size is a load, and the files that it names become `pointed`. */
export function noteFile(step: Step, file: FileFacts, load: Omit<NewLoad, 'name' | 'size'>): void {
  noteLoad(step, { name: file.path, size: file.size, hash: file.hash, cutLines: file.cutLines, ...load });
  notePointers(step, file.names);
  if (load.kind === 'instructions' || load.kind === 'scoped') step.thread.loadedFiles[pathKey(file.path)] = load.kind;
}

export const addWrapper = (size: Size, characters: number): Size => sumSizes([size, sizeOfProse(characters)]);

export const getMeasureContext = (step: Step): MeasureContext => ({
  cwd: getLaunchFolder(step),
  home: step.context.home,
  exact: step.context.exact,
});

export const measureFile = (step: Step, path: string, text: string): FileFacts =>
  measureLoadedText(path, { text }, getMeasureContext(step));
