import { asFields, asList, asString, type Fields } from '../../system/json.js';
import { sumLengths } from '../../system/statistics.js';
import type { ToolDefinition } from './row.js';

/** The text in a string, or in a list of blocks that each hold `text` or more content. */
export function extractText(content: unknown, depth: number = 0): string {
  if (typeof content === 'string') return content;
  if (depth > 3) return '';
  let joined = '';
  for (const block of asList(content)) {
    const text = asString(block) ?? asString(asFields(block).text) ?? extractText(asFields(block).content, depth + 1);
    if (text !== '') joined = joined === '' ? text : `${joined}\n${text}`;
  }
  return joined;
}

/** The blocks of one type in a message's content. */
export const listBlocks = (content: unknown, type: string): Fields[] =>
  asList(content).filter((block): block is Fields => asFields(block).type === type);

/** How much the client added to these texts. Where it does not record what it sent, its usual length stands in. */
export function measureWrapper(
  rendered: string | undefined,
  texts: readonly string[],
  usualCharacters: number,
): number {
  if (!rendered) return usualCharacters;
  return Math.max(0, rendered.length - sumLengths(texts));
}

/** Files are shown to the model with a number before each line. */
export const numberLines = (text: string): string =>
  text
    .split('\n')
    .map((line, at) => `${at + 1}\t${line}`)
    .join('\n');

export const readTool = ({ name, description, input_schema, schema }: Fields): ToolDefinition => ({
  name: asString(name) ?? '',
  definition: schema ?? { name, description, input_schema },
});
