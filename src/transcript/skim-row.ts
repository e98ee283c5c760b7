// Most of a transcript's bytes are tool output and request copies. These are recognised from the two ends of
// the line, in the exact layout that the client writes. Any other line is left to the full parser.
import { ATTACHMENT_READERS } from './attachments.js';
import { timeOf } from './parse-row.js';
import type { Row } from './row.js';

/** Shorter lines parse faster than they skim. */
const MIN_BYTES = 1200;
const HEAD_BYTES = 480;
const TAIL_BYTES = 200;
const ID_BYTES = 120;

const ASIDE_HEAD = /^\{"type":"(?:api-request(?:-[a-z]+)?|file-history-snapshot)",/;
const ROW_HEAD =
  /^\{"parentUuid":(?:null|"([\w-]+)"),"isSidechain":(true|false),(?:"(?!type"|uuid")\w+":"[^"\\]*",)*(?:"type":"user","message":\{"role":"user","content":\[\{"(?:tool_use_id":"[\w-]+","type":"tool_result"|type":"tool_result")|"attachment":\{"type":"(\w+)")/;
const ROW_TAIL = /,"(?:version|gitBranch|slug|sourceToolAssistantUUID)":"[^"\\]*"\}\r?$/;
const ROW_ID = /"uuid":"([\w-]+)","timestamp":"([\w:.+-]+)"/;

const AFTER_RESULTS = Buffer.from('}]},"uuid":"');
const AFTER_ATTACHMENT = Buffer.from('},"type":"attachment","uuid":"');
const ROW_START = Buffer.from('{"parentUuid":');

const ASIDE: Row = { entry: { type: 'aside' } };

/** Gives the row without its content, or `undefined` when the line needs parsing. */
export function skimRow(line: Buffer, needsResults: boolean): Row | undefined {
  if (line.length < MIN_BYTES) return undefined;
  const head = line.toString('latin1', 0, HEAD_BYTES);
  const tail = (): string => line.toString('latin1', line.length - TAIL_BYTES);
  // A write that was cut off leaves the next row on the same line.
  const isOneRow = (): boolean => line.indexOf(ROW_START, 1) < 0;
  if (ASIDE_HEAD.test(head)) return /\}\r?$/.test(tail()) && isOneRow() ? ASIDE : undefined;

  const start = ROW_HEAD.exec(head);
  if (!start) return undefined;
  const [, parentId = null, sidechain, attachment] = start;
  if (attachment ? ATTACHMENT_READERS.has(attachment) : needsResults) return undefined;
  if (!ROW_TAIL.test(tail())) return undefined;
  const idAt = attachment ? line.lastIndexOf(AFTER_ATTACHMENT) : line.indexOf(AFTER_RESULTS);
  const ids = idAt < 0 ? null : ROW_ID.exec(line.toString('latin1', idAt, idAt + ID_BYTES));
  if (!ids || !isOneRow()) return undefined;
  return {
    entry: attachment ? { type: 'link' } : { type: 'results', results: [] },
    id: ids[1],
    parentId,
    at: timeOf(ids[2]),
    isSidechain: sidechain === 'true',
  };
}
