import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { plainText } from '../text/plain-text.js';
import { blocksOf, type Column, type Document, isTable, type Paragraph, type Table } from './document.js';

export interface Screen {
  columns: number;
  hasColor: boolean;
}

const GAP = '  ';
const NARROWEST = 6;

/** Our own symbols are one column wide, which spares most lines the Unicode tables. */
const widthOf = (text: string): number => (/^[ -~·×…█-▏─-└├]*$/.test(text) ? text.length : stringWidth(text));

function fitting(characters: readonly string[], width: number): string[] {
  let used = 0;
  const count = characters.findIndex((character) => {
    used += widthOf(character);
    return used > width;
  });
  return count < 0 ? [...characters] : characters.slice(0, count);
}

function shorten(text: string, width: number, from: 'start' | 'end'): string {
  if (widthOf(text) <= width) return text;
  if (from === 'end') return `${fitting([...text], width - 1).join('')}…`;
  const [, tree = '', name = ''] = /^([ └├─]*)(.*)$/.exec(text) ?? [];
  const prefix = tree.length < width - 3 ? tree : '';
  return `${prefix}…${fitting([...name].reverse(), width - 1 - prefix.length)
    .reverse()
    .join('')}`;
}

/** A word that cannot fit, such as a path, stays whole unless `breaksWords`. */
function wrap(text: string, width: number, breaksWords: boolean): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else if (!breaksWords && /^[!-~]*$/.test(word)) lines.push(word);
    else {
      for (let rest = [...word]; rest.length > 0; )
        lines.push(rest.splice(0, Math.max(1, fitting(rest, width).length)).join(''));
    }
  }
  return lines;
}

function widthsFor({ columns, rows }: Table, room: number): number[] {
  const widths = columns.map((column, at) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[at] ?? '')), widthOf(column.title)),
  );
  const shrinkable = columns.flatMap((column, at) => (column.shrink ? [at] : []));
  for (
    let excess = widths.reduce((total, width) => total + width + GAP.length, -GAP.length) - room;
    excess > 0;
    excess--
  ) {
    const widest = shrinkable.reduce((best, at) => ((widths[at] as number) > (widths[best] ?? 0) ? at : best), -1);
    if ((widths[widest] ?? 0) <= NARROWEST) break;
    widths[widest] = (widths[widest] as number) - 1;
  }
  return widths;
}

function renderRow(cells: readonly string[], columns: readonly Column[], widths: readonly number[]): string[] {
  const parts = columns.map(({ shrink }, at) => {
    const [cell = '', width = 0] = [cells[at], widths[at]];
    return shrink === 'wrap' ? wrap(cell, width, true) : [shorten(cell, width, shrink ?? 'end')];
  });
  return Array.from({ length: Math.max(...parts.map((lines) => lines.length)) }, (_, row) =>
    parts
      .map(({ [row]: text = '' }, at) => {
        const padding = ' '.repeat(Math.max(0, (widths[at] as number) - widthOf(text)));
        return columns[at]?.isNumeric ? padding + text : text + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}

export function renderTerminal(document: Document, screen: Screen): string {
  const colors = picocolors.createColors(screen.hasColor);
  const paint = { heading: colors.bold, note: colors.dim, warning: colors.yellow, command: colors.cyan };
  const table = (raw: Table): string[] => {
    const safe = { columns: raw.columns, rows: raw.rows.map((row) => row.map(plainText)) };
    const widths = widthsFor(safe, screen.columns);
    const titles = safe.columns.map((column) => column.title.toUpperCase());
    const head = titles.some(Boolean) ? renderRow(titles, safe.columns, widths).map(colors.dim) : [];
    return [...head, ...safe.rows.flatMap((row) => renderRow(row, safe.columns, widths))];
  };
  const paragraph = ({ text, style, indent = 0 }: Paragraph): string[] => {
    const hang = /^(?:!|\d+\.) /.exec(text)?.[0].length ?? 0;
    const lines =
      style === 'command' ? [plainText(text)] : wrap(plainText(text), screen.columns - indent - hang, false);
    return lines.map((each, at) => ' '.repeat(indent + (at > 0 ? hang : 0)) + (style ? paint[style](each) : each));
  };
  return blocksOf(document)
    .map((blocks) => blocks.flatMap((block) => (isTable(block) ? table(block) : paragraph(block))).join('\n'))
    .join('\n\n');
}
