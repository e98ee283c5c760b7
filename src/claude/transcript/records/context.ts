import { asFields, asList, asString, asStrings, type Fields } from '../../../system/json.js';
import { measureWrapper } from '../content.js';
import type { Entry } from '../row.js';

/** With a static system prompt, the auto-memory instructions come in the first message. */
export function readContext({ sections }: Fields, rendered?: string): Entry {
  const all = asList(sections).map(asFields);
  const memoryGuide = asString(all.find(({ name }) => /memory/i.test(asString(name) ?? ''))?.text);
  const texts = asStrings(all.map(({ text }) => text));
  return { type: 'context', memoryGuide, wrapperCharacters: measureWrapper(rendered, texts, 0) };
}
