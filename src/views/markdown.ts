import { plainText } from '../text/plain-text.js';
import { type Block, blocksOf, type Document, isTable } from './document.js';

const ENTITIES: Readonly<Record<string, string>> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

/** Leaves nothing that could become a tag, a link, an image, a cell or a mention. */
const escapeText = (text: string): string =>
  plainText(text)
    .replace(/[\\`*_[\]|~#$@<>&]|:(?=\/\/)|(?<=www)\./g, (character) => ENTITIES[character] ?? `\\${character}`)
    .replace(/^[-+=]/, '\\$&');

function renderBlock(block: Block): string {
  if (isTable(block)) {
    const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
    const rule = row(block.columns.map((column) => (column.isNumeric ? '---:' : '---')));
    return [
      row(block.columns.map((column) => escapeText(column.title))),
      rule,
      ...block.rows.map((cells) => row(cells.map(escapeText))),
    ].join('\n');
  }
  if (block.style === 'command') return `    ${plainText(block.text)}`;
  return { heading: '### ', warning: '> ', note: '', plain: '' }[block.style ?? 'plain'] + escapeText(block.text);
}

export const renderMarkdown = (document: Document): string => blocksOf(document).flat().map(renderBlock).join('\n\n');
