import { readText } from '../system/files.js';
import type { CommentStripper, FileFacts, MeasureContext } from './loaded-text.js';
import { asLoaded, MAX_MEMORY_BYTES, measureLoadedText } from './loaded-text.js';

/** Gives `undefined` for a file that would not load. */
export function readFacts(
  path: string,
  isIndex: boolean,
  from: MeasureContext,
  stripComments: CommentStripper,
): FileFacts | undefined {
  const loaded = asLoaded(readText(path, MAX_MEMORY_BYTES) ?? '', isIndex, stripComments);
  return loaded.text === '' ? undefined : measureLoadedText(path, loaded, from);
}
