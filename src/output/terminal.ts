import picocolors from 'picocolors';
import { plainText } from '../system/plain-text.js';
import {
  type Column,
  type Document,
  explainColumns,
  isTable,
  listShownParts,
  note,
  type Paragraph,
  type Table,
} from './document.js';
import { measureWidth, shorten, wrap } from './fit-text.js';
import { fitTable, GAP } from './table-layout.js';

export interface Screen {
  columns: number;
  hasColor: boolean;
}

function renderRow(cells: readonly string[], columns: readonly Column[], widths: readonly number[]): string[] {
  const parts = columns.map(({ shrink }, at) => {
    const [cell = '', width = 0] = [cells[at], widths[at]];
    return shrink === 'wrap' ? wrap(cell, width, true) : [shorten(cell, width, shrink ?? 'end')];
  });
  return Array.from({ length: Math.max(...parts.map((lines) => lines.length)) }, (_, row) =>
    parts
      .map(({ [row]: text = '' }, at) => {
        const padding = ' '.repeat(Math.max(0, (widths[at] as number) - measureWidth(text)));
        return columns[at]?.isNumeric ? padding + text : text + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}

export function renderTerminal(document: Document, screen: Screen): string {
  const colors = picocolors.createColors(screen.hasColor);
  const paint = { heading: colors.bold, note: colors.dim, warning: colors.yellow, command: colors.cyan };
  const paragraph = ({ text, style, indent = 0 }: Paragraph): string[] => {
    const hang = /^(?:!|\d+\.) /.exec(text)?.[0].length ?? 0;
    const lines =
      style === 'command' ? [plainText(text)] : wrap(plainText(text), screen.columns - indent - hang, false);
    return lines.map((each, at) => ' '.repeat(indent + (at > 0 ? hang : 0)) + (style ? paint[style](each) : each));
  };
  const table = (raw: Table): string[] => {
    const safeColumns = raw.columns.map((column) => ({ ...column, title: plainText(column.title) }));
    const fitted = fitTable({ columns: safeColumns, rows: raw.rows.map((row) => row.map(plainText)) }, screen.columns);
    const { columns, rows, widths } = fitted;
    const titles = columns.map((column) => column.title.toUpperCase());
    const explanation = explainColumns(fitted);
    return [
      ...(titles.some(Boolean) ? renderRow(titles, columns, widths).map(colors.dim) : []),
      ...rows.flatMap((row) => renderRow(row, columns, widths)),
      ...(explanation ? paragraph(note(explanation)) : []),
    ];
  };
  return listShownParts(document)
    .map((elements) =>
      elements.flatMap((element) => (isTable(element) ? table(element) : paragraph(element))).join('\n'),
    )
    .join('\n\n');
}
