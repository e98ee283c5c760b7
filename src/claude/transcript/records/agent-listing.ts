import { asStrings, type Fields } from '../../../system/json.js';
import { BUILT_IN, findAgentOrigin } from '../../origins.js';
import { measureWrapper } from '../content.js';
import type { Entry } from '../row.js';

const USUAL_WRAPPER = 45;

export function readAgentListing(
  { addedTypes, addedLines, builtInTypes, isInitial }: Fields,
  rendered?: string,
): Entry {
  const lines = asStrings(addedLines);
  const items = asStrings(addedTypes).map((name, at) => ({
    name,
    text: lines[at] ?? name,
    origin: asStrings(builtInTypes).includes(name) ? BUILT_IN : findAgentOrigin(name),
  }));
  const wrapperCharacters = measureWrapper(rendered, lines, USUAL_WRAPPER);
  return { type: 'listing', family: 'agent', items, wrapperCharacters, isWholeList: isInitial === true };
}
