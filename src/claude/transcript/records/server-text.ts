import { asFields, asList, asString, asStrings, type Fields } from '../../../system/json.js';
import { readTool } from '../content.js';
import type { Entry, NamedText } from '../row.js';

const pairUp = (names: unknown, texts: unknown): NamedText[] =>
  asStrings(names).map((name, at) => ({ name, text: asString(asList(texts)[at]) ?? name }));

/** It lists the new tools, those that are gone, and those looked up before a compaction. One that is back or loaded is not named. */
export function readToolNames(delta: Fields): Entry {
  const unnamed = [delta.readdedNames, delta.loadedNames].flatMap(asStrings);
  const added = asStrings(delta.addedNames).filter((name) => !unnamed.includes(name));
  const others = [delta.removedNames, delta.loadedBeforeSummaryNames].map((names) => pairUp(names, []));
  return { type: 'toolNames', lists: [pairUp(added, delta.addedLines), ...others] };
}

export const readServerInstructions = ({ addedNames, addedBlocks }: Fields): Entry => ({
  type: 'serverInstructions',
  items: pairUp(addedNames, addedBlocks),
});

/** The schemas of tools that were looked up. */
export const readToolSchemas = ({ entries }: Fields): Entry => ({
  type: 'toolSchemas',
  tools: asList(entries).map(asFields).map(readTool),
});
