import { fieldsOf, listOf, stringOf } from '../text/json.js';

/** The text in a string, or in a list of blocks that each hold `text` or more content. */
export function textOf(content: unknown, depth: number = 0): string {
  if (typeof content === 'string') return content;
  if (depth > 3) return '';
  return listOf(content)
    .map((block) => stringOf(block) ?? stringOf(fieldsOf(block).text) ?? textOf(fieldsOf(block).content, depth + 1))
    .filter((text) => text !== '')
    .join('\n');
}
