import {
  amountOf,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  nestsTooDeep,
  parseJson,
  stringOf,
  stringsOf,
} from '../text/json.js';
import { ATTACHMENT_READERS } from './attachments.js';
import { textOf } from './content.js';
import { readReply } from './reply.js';
import type { Entry, Row } from './row.js';
import { timeOf } from './timestamp.js';

/** Below this length, even a line of nothing but brackets is cheap to parse. */
const DEPTH_CHECK_CHARACTERS = 1_000_000;

function readUser(record: Fields): Entry {
  const { content } = fieldsOf(record.message);
  const results = listOf(content)
    .map(fieldsOf)
    .filter((block) => block.type === 'tool_result');
  if (results.length > 0) {
    const isStub = fieldsOf(record.toolUseResult).type === 'file_unchanged';
    return {
      type: 'results',
      results: results.map((block) => ({
        toolUseId: stringOf(block.tool_use_id) ?? '',
        text: textOf(block.content),
        hasContent: block.is_error !== true && !isStub,
      })),
    };
  }
  const text = textOf(content);
  const isTyped =
    !record.isMeta &&
    !record.isCompactSummary &&
    !/^(?:<(?:local-)?command-|<task-notification|\[Request interrupted)/.test(text);
  return { type: 'prompt', text, isTyped };
}

function readSystem(record: Fields): Entry {
  if (record.subtype === 'microcompact_boundary') {
    return { type: 'clearedResults', toolUseIds: stringsOf(fieldsOf(record.microcompactMetadata).compactedToolIds) };
  }
  if (record.subtype !== 'compact_boundary') return { type: 'link' };
  const metadata = fieldsOf(record.compactMetadata);
  const { headUuid, tailUuid } = fieldsOf(metadata.preservedSegment);
  const hasOnlyRange = !metadata.preservedMessages && typeof headUuid === 'string' && typeof tailUuid === 'string';
  return {
    type: 'compaction',
    preservedRows: stringsOf(fieldsOf(metadata.preservedMessages).uuids),
    preservedRange: hasOnlyRange ? [headUuid, tailUuid] : undefined,
  };
}

function readClientTotal(record: Fields): Entry {
  const counts = Object.values(fieldsOf(record.modelUsage))
    .map(fieldsOf)
    .flatMap((usage) => [
      usage.inputTokens,
      usage.outputTokens,
      usage.cacheReadInputTokens,
      usage.cacheCreationInputTokens,
    ]);
  return { type: 'clientTotal', tokens: counts.reduce<number>((sum, count) => sum + (amountOf(count) ?? 0), 0) };
}

function readEntry(record: Fields): Entry {
  switch (record.type) {
    case 'assistant':
      return readReply(record);
    case 'user':
      return readUser(record);
    case 'system':
      return readSystem(record);
    case 'attachment': {
      const attachment = fieldsOf(record.attachment);
      return ATTACHMENT_READERS.get(stringOf(attachment.type) ?? '')?.(attachment, record) ?? { type: 'link' };
    }
    case 'ai-title':
      return { type: 'title', title: stringOf(record.aiTitle) ?? '', isCustom: false };
    case 'custom-title':
      return { type: 'title', title: stringOf(record.customTitle) ?? '', isCustom: true };
    case 'cost-state':
      return readClientTotal(record);
    default:
      return { type: 'aside' };
  }
}

/** Gives `undefined` for a damaged line. */
export function parseRow(line: string): Row | undefined {
  if (line.length > DEPTH_CHECK_CHARACTERS && nestsTooDeep(line)) return undefined;
  const record = parseJson(line);
  if (!isFields(record)) return undefined;
  return {
    entry: readEntry(record),
    id: stringOf(record.uuid),
    parentId: record.parentUuid === null ? null : stringOf(record.parentUuid),
    at: timeOf(record.timestamp),
    isSidechain: record.isSidechain === true,
    agentId: stringOf(record.agentId),
    sessionId: stringOf(record.sessionId),
    cwd: stringOf(record.cwd),
    client: stringOf(record.version),
  };
}
