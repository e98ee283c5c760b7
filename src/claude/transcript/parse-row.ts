import { asString, type Fields, isFields, nestsTooDeep, parseJson } from '../../system/json.js';
import { extractText } from './content.js';
import { readEntry } from './readers.js';
import type { Row } from './row.js';

/** Below this length, even a line of nothing but brackets is cheap to parse. */
const DEPTH_CHECK_CHARACTERS = 1_000_000;
const COPY_ROW = /^\{"type":"(?:api-request|file-history-snapshot)/;
const HEAD_BYTES = 32;
const LETTER_T = 116;
const [REMINDER_START, REMINDER_END] = ['<system-reminder>\n', '\n</system-reminder>'];

/**
 * Copies of whole requests and of edited files run to megabytes and hold nothing new, so they are not parsed.
 * A write that was cut off leaves the next row on the same line, and that damage must still be counted.
 */
export const cannotMatter = (bytes: Buffer, start: number, end: number): boolean =>
  // Most rows open with another field, which one byte tells.
  bytes[start + 2] === LETTER_T &&
  COPY_ROW.test(bytes.toString('latin1', start, start + HEAD_BYTES)) &&
  !bytes.subarray(start, end).includes('"parentUuid":');

function parseTimestamp(value: unknown): number | undefined {
  const at = Date.parse(asString(value) ?? '');
  return Number.isNaN(at) ? undefined : at;
}

function readRendered({ rendered, renderedRole }: Fields): string | undefined {
  if (rendered === undefined) return undefined;
  const text = extractText(rendered);
  if (renderedRole !== 'system') return text;
  // A system message goes out without its tags.
  const rest = text.startsWith(REMINDER_START) ? text.slice(REMINDER_START.length) : text;
  return rest.endsWith(REMINDER_END) ? rest.slice(0, -REMINDER_END.length) : rest;
}

/** Gives `undefined` for a damaged line. */
export function parseRow(line: string): Row | undefined {
  if (line.length > DEPTH_CHECK_CHARACTERS && nestsTooDeep(line)) return undefined;
  const record = parseJson(line);
  if (!isFields(record)) return undefined;
  const rendered = readRendered(record);
  return {
    entry: readEntry(record, rendered),
    id: asString(record.uuid),
    parentId: record.parentUuid === null ? null : asString(record.parentUuid),
    at: parseTimestamp(record.timestamp),
    isSidechain: record.isSidechain === true,
    isCopy: record.requestSessionId !== undefined && record.requestSessionId !== record.sessionId,
    agentId: asString(record.agentId),
    sessionId: asString(record.sessionId),
    cwd: asString(record.cwd),
    client: asString(record.version),
    rendered,
  };
}
