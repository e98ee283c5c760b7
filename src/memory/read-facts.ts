import { readText } from '../platform/files.js';
import type { CommentStripper, FileFacts } from './loaded-text.js';
import { cutIndex, factsOf, loadedText, MAX_MEMORY_BYTES } from './loaded-text.js';

/** Gives `undefined` for a file that would not load. */
export function readFacts(
  path: string,
  isIndex: boolean,
  from: { cwd: string; home: string },
  stripComments: CommentStripper,
): FileFacts | undefined {
  const text = loadedText(readText(path, MAX_MEMORY_BYTES) ?? '', stripComments);
  return text === '' ? undefined : factsOf(path, isIndex ? cutIndex(text) : { text }, from);
}
