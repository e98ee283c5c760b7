// Transcripts as the ledger takes them. All reading from disk stays on this side.
import { listFolder, readText } from '../../system/files.js';
import { createEarlierRowFinder, type FindEarlier } from './earlier-rows.js';
import { findNextRow, type ReadOutcome, type RowReader, readRows } from './read-rows.js';
import {
  listSessionFiles,
  parseAgentId,
  readAgentType,
  type SessionFiles,
  type TranscriptFile,
} from './session-files.js';
import { type DatedTotal, listSiblingTotals } from './sibling-totals.js';

export interface Transcript {
  modifiedAt: number;
  /** Reads to the end of the file, or up to and including the row at `lastOffset`. */
  readRows(from: number, reader: RowReader, lastOffset?: number): ReadOutcome;
  /** Looks up the rows before an offset by their ids. */
  createRowFinder(endOffset: number): FindEarlier;
  /** The client's totals, counted from this start, in its project's other transcripts. A fork continues one. */
  listSiblingTotals(startedAt: number): DatedTotal[];
  /** Today's files, asked only which lines of a command's output are whose. */
  disk: { readText(path: string): string | undefined; listFiles(folder: string): string[] };
}

export interface SessionTranscripts {
  id: string;
  folder: string;
  createdAt: number;
  /** Absent when only subagent files are left. */
  main?: Transcript;
  subagents: (Transcript & { agentId: string; agentType?: string })[];
}

const MAX_COMPARED_BYTES = 4 * 1024 * 1024;

const DISK: Transcript['disk'] = {
  readText: (path) => readText(path, MAX_COMPARED_BYTES),
  listFiles: (folder) => listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [] : entry.name)),
};

export function openTranscript(file: TranscriptFile): Transcript {
  const { path, sizeBytes, modifiedAt } = file;
  return {
    modifiedAt,
    readRows: (from, reader, lastOffset) =>
      readRows(
        path,
        from,
        lastOffset === undefined ? sizeBytes : findNextRow(path, Math.floor(lastOffset), sizeBytes),
        reader,
      ),
    listSiblingTotals: (startedAt) => listSiblingTotals(file, startedAt),
    disk: DISK,
    createRowFinder: (endOffset) => createEarlierRowFinder(path, endOffset),
  };
}

export const openSessionTranscripts = (files: SessionFiles): SessionTranscripts => ({
  id: files.id,
  folder: files.folder,
  createdAt: Math.min(...listSessionFiles(files).map((file) => file.createdAt)),
  main: files.main && openTranscript(files.main),
  subagents: files.subagents.map((file) => ({
    ...openTranscript(file),
    agentId: parseAgentId(file),
    agentType: readAgentType(file),
  })),
});
