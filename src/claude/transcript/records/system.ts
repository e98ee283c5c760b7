import { asFields, asString, asStrings, type Fields } from '../../../system/json.js';
import type { Entry } from '../row.js';

function readCompaction(metadata: Fields): Entry {
  const { headUuid, tailUuid } = asFields(metadata.preservedSegment);
  const hasOnlyRange = !metadata.preservedMessages && typeof headUuid === 'string' && typeof tailUuid === 'string';
  return {
    type: 'compaction',
    preservedRows: asStrings(asFields(metadata.preservedMessages).uuids),
    preservedRange: hasOnlyRange ? [headUuid, tailUuid] : undefined,
  };
}

export function readSystem(record: Fields): Entry {
  switch (record.subtype) {
    case 'compact_boundary':
      return readCompaction(asFields(record.compactMetadata));
    case 'microcompact_boundary':
      return { type: 'clearedResults', toolUseIds: asStrings(asFields(record.microcompactMetadata).compactedToolIds) };
    case 'api_error':
    case 'stop_hook_summary':
      return { type: 'lateNote' };
    case 'local_command':
      return { type: 'link', isCommand: asString(record.content)?.startsWith('<command-') };
    default:
      return { type: 'link' };
  }
}
