// The client saves a long output in a file and sends a preview. Reading that file brings the same sources again.
import { describeFileUse, type FileUse } from '../../claude/shell-files.js';
import { pathKey } from '../../system/paths.js';
import type { Load } from '../model.js';
import { getMainFold, type Step, type Thread } from './state.js';

type Origin = Thread['savedOutputs'][string];

const SAVED_PATH = /^<persisted-output>\n.*? saved to: (.+)/;

export const isPreview = (text: string): boolean => text.startsWith('<persisted-output>');

export function noteSavedOutput({ thread }: Step, text: string, origin: Origin): void {
  const path = isPreview(text) && SAVED_PATH.exec(text)?.[1];
  if (path) thread.savedOutputs[pathKey(path)] = origin;
}

/** A subagent can be sent to a file that its parent's output was saved in. */
const findOrigin = (step: Step, path: string): Origin | undefined =>
  step.thread.savedOutputs[pathKey(path)] ?? getMainFold(step).threads[0].savedOutputs[pathKey(path)];

/** Whether one of these files holds an output that this thread never saw being saved, such as a subagent's. */
export const readsUntracedOutput = (step: Step, { reads }: FileUse): boolean =>
  reads.some((path) => pathKey(path).includes('/tool-results/') && !findOrigin(step, path));

/** The hook or server whose long text was saved in this file. */
export function findSavedSource(step: Step, path: string): Pick<Load, 'name' | 'kind'> | undefined {
  const origin = findOrigin(step, path);
  return origin && 'kind' in origin ? origin : undefined;
}

/** Puts what a command printed in place of the file in which that was saved. */
export function followSavedOutputs(step: Step, use: FileUse): FileUse {
  const findCommand = (path: string): FileUse | undefined => {
    const origin = findOrigin(step, path);
    return origin && 'output' in origin ? origin : undefined;
  };
  if (!use.reads.some(findCommand)) return use;
  const output = use.output.flatMap((part) =>
    part.type === 'files'
      ? part.paths.flatMap((path) => findCommand(path)?.output ?? { ...part, paths: [path] })
      : part,
  );
  return describeFileUse(output, use.writes, use.cwd);
}
