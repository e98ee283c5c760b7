// The client saves a long output in a file and sends a preview. Reading that file brings the same sources again.
import { describeFileUse, type FileUse } from '../../claude/shell-files.js';
import { pathKey } from '../../system/paths.js';
import type { Load } from '../model.js';
import type { Step, Thread } from './state.js';

const SAVED_PATH = /^.*\n.*? saved to: (.+)/;

export const isPreview = (text: string): boolean => text.startsWith('<persisted-output>');

export function noteSavedOutput({ thread }: Step, text: string, origin: Thread['savedOutputs'][string]): void {
  const path = isPreview(text) && SAVED_PATH.exec(text)?.[1];
  if (path) thread.savedOutputs[pathKey(path)] = origin;
}

/** The hook or server whose long text was saved in this file. */
export function findSavedSource({ thread }: Step, path: string): Pick<Load, 'name' | 'kind'> | undefined {
  const origin = thread.savedOutputs[pathKey(path)];
  return origin && 'kind' in origin ? origin : undefined;
}

/** Puts what a command printed in place of the file in which that was saved. */
export function followSavedOutputs({ thread }: Step, use: FileUse): FileUse {
  const findOrigin = (path: string): FileUse | undefined => {
    const origin = thread.savedOutputs[pathKey(path)];
    return origin && 'output' in origin ? origin : undefined;
  };
  if (!use.reads.some(findOrigin)) return use;
  const output = use.output.flatMap((part) =>
    part.type === 'files' ? part.paths.flatMap((path) => findOrigin(path)?.output ?? { ...part, paths: [path] }) : part,
  );
  return describeFileUse(output, use.writes, use.cwd);
}
