// Launch memory, on clients that write it into the transcript.

import type { EntryOfType } from '../../claude/transcript/row.js';
import { AUTO_MEMORY_NAME, WRAPPER_NAME, wrapperSize } from '../../memory/launch-set.js';
import { cutLinesIn } from '../../memory/loaded-text.js';
import { parentFolder } from '../../system/paths.js';
import { estimateSize } from '../../tokens/estimate.js';
import { type Size, sumSizes } from '../../tokens/size.js';
import { dropLoads, lastRequestIndex } from '../ledger.js';
import { followNewOpening } from './branches.js';
import { addWrapper, measureFile, noteFile, noteLoad } from './loads.js';
import type { Step } from './state.js';

type LaunchEntry = EntryOfType<'launch'>;

export function noteIndexFolder(step: Step, folder: string): void {
  if (!step.thread.indexFolders.includes(folder)) step.thread.indexFolders.push(folder);
}

/** The size of what was sent around the files. The files are cut out first, so that none is measured twice. */
function measureLaunchWrapper(entry: LaunchEntry): Size {
  if (entry.rendered === '') return wrapperSize(entry.files.map((file) => file.path));
  let wrapper = entry.rendered;
  const altered: Size[] = [];
  for (const { text } of entry.files) {
    const at = wrapper.indexOf(text);
    if (at >= 0) wrapper = wrapper.slice(0, at) + wrapper.slice(at + text.length);
    else altered.push(estimateSize(text));
  }
  const [whole, inside] = [estimateSize(wrapper), sumSizes(altered)];
  return [Math.max(0, whole[0] - inside[0]), Math.max(0, whole[1] - inside[1])];
}

export function foldLaunch(step: Step, entry: LaunchEntry): void {
  const { thread } = step;
  if (!entry.isChange) followNewOpening(step, (load) => load.placement === 'launch' && load.evidence === 'transcript');
  thread.recordsLaunchSince ??= step.at;
  thread.launchKnownFrom ??= lastRequestIndex(thread.ledger) + 1;
  dropLoads(thread.ledger, (load) => load.placement === 'launch' && load.evidence !== 'transcript');
  if (!entry.isChange && thread.compactionTimes.length > 0) thread.pointed = [];

  const reason = entry.isChange
    ? 'changedBeforeResume'
    : thread.compactionTimes.length > 0
      ? 'afterCompaction'
      : 'launch';
  const placement = entry.isChange ? 'conversation' : 'launch';
  for (const { path, text, isIndex } of entry.files) {
    const facts = measureFile(step, path, text);
    if (isIndex) noteIndexFolder(step, parentFolder(path));
    noteFile(step, isIndex ? { ...facts, cutLines: cutLinesIn(text) } : facts, {
      kind: isIndex ? 'index' : 'instructions',
      reason,
      placement,
    });
  }
  if (entry.files.length > 0)
    noteLoad(step, { name: WRAPPER_NAME, kind: 'framing', size: measureLaunchWrapper(entry), reason, placement });
}

export function foldIndexWarning(step: Step, { text, wrapperCharacters }: EntryOfType<'indexWarning'>): void {
  const size = addWrapper(estimateSize(text), wrapperCharacters);
  noteLoad(step, {
    name: 'framing:long-index warning',
    kind: 'framing',
    size,
    reason: 'indexTooLong',
    placement: 'attached',
  });
}

export function foldContext(step: Step, { memoryGuide, wrapperCharacters }: EntryOfType<'context'>): void {
  const { thread } = step;
  thread.recordsContext = true;
  thread.launchKnownFrom ??= lastRequestIndex(thread.ledger) + 1;
  if (!memoryGuide) return;
  const size = addWrapper(estimateSize(memoryGuide), wrapperCharacters);
  const placement = thread.hasLaunched ? 'conversation' : 'launch';
  noteLoad(step, { name: AUTO_MEMORY_NAME, kind: 'framing', size, reason: 'launch', placement });
}
