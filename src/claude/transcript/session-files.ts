import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readFields, tryStat } from '../../system/files.js';
import { hashText } from '../../system/hash.js';
import { asString } from '../../system/json.js';
import { childPath, makePathSlug } from '../../system/paths.js';
import { type OnUnreadable, readFolder, readOrReport } from '../../system/read-folder.js';
import { TEAMMATE } from '../origins.js';
import { findRow } from './read-rows.js';

export interface TranscriptFile {
  path: string;
  sizeBytes: number;
  modifiedAt: number;
  createdAt: number;
}

export interface SessionFiles {
  id: string;
  /** The name of its folder under `projects`. It does not say which project: two can share one. */
  folder: string;
  /** Absent when only subagent files are left. */
  main?: TranscriptFile;
  subagents: TranscriptFile[];
}

const EXTENSION = '.jsonl';
const MAX_SUBAGENT_DEPTH = 6;
const SAMPLE_BYTES = 192;
/** A sync tool names its conflict copy of a file by adding to the name, as in `ID (conflicted copy)` or `ID-LAPTOP`. */
export const findSessionId = (name: string): string | undefined =>
  /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(name)?.[0];

const isSubagentFile = (name: string): boolean => name.startsWith('agent-') && name.endsWith(EXTENSION);

function describeFile(path: string, onUnreadable?: OnUnreadable): TranscriptFile | undefined {
  const stats = readOrReport(path, () => statSync(path), onUnreadable);
  if (!stats?.isFile()) return undefined;
  return {
    path,
    sizeBytes: stats.size,
    modifiedAt: stats.mtimeMs,
    createdAt: Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs),
  };
}

function listSubagents(folder: string, onUnreadable?: OnUnreadable, depth: number = 0): TranscriptFile[] {
  return readFolder(folder, onUnreadable).flatMap((entry) => {
    const path = childPath(folder, entry.name);
    if (entry.isDirectory()) return depth < MAX_SUBAGENT_DEPTH ? listSubagents(path, onUnreadable, depth + 1) : [];
    return (isSubagentFile(entry.name) && describeFile(path, onUnreadable)) || [];
  });
}

export function findSessionFiles(transcriptPath: string): SessionFiles {
  const id = basename(transcriptPath, EXTENSION);
  const folder = dirname(transcriptPath);
  const subagentFolder = join(folder, id, 'subagents');
  return {
    id,
    folder: basename(folder),
    main: describeFile(transcriptPath),
    subagents: tryStat(subagentFolder) ? listSubagents(subagentFolder) : [],
  };
}

function readParentSessionId(file: TranscriptFile): string | undefined {
  try {
    return findRow(file.path, file.sizeBytes, (row) => row.sessionId !== undefined)?.sessionId;
  } catch {
    return undefined;
  }
}

export function listSessionsInFolder(path: string, onUnreadable?: OnUnreadable): SessionFiles[] {
  const sessions = new Map<string, SessionFiles>();
  const folder = basename(path);
  const findOrAdd = (id: string): SessionFiles => {
    if (!sessions.has(id)) sessions.set(id, { id: findSessionId(id) ?? id, folder, subagents: [] });
    return sessions.get(id) as SessionFiles;
  };
  for (const { name } of readFolder(path, onUnreadable)) {
    if (!name.endsWith(EXTENSION)) {
      const subagents =
        name === 'memory' ? [] : listSubagents(childPath(childPath(path, name), 'subagents'), onUnreadable);
      if (subagents.length > 0) findOrAdd(name).subagents.push(...subagents);
      continue;
    }
    const file = describeFile(childPath(path, name), onUnreadable);
    if (!file) continue;
    // Clients around 2.0 kept subagent files beside the session's own.
    const parent = isSubagentFile(name) ? readParentSessionId(file) : undefined;
    if (parent) findOrAdd(parent).subagents.push(file);
    else findOrAdd(name.slice(0, -EXTENSION.length)).main = file;
  }
  return [...sessions.values()];
}

/** Where a fork's original can lie. `/cd` moves a transcript out of the folder of the project that it began in. */
export function listOriginFolders({ path, sizeBytes }: TranscriptFile): string[] {
  // Copied rows may bear the new folder, but the model was told the old one.
  const row = findRow(path, sizeBytes, ({ entry }) => entry.type === 'environment' || entry.type === 'reply');
  const told = row?.entry.type === 'environment' ? row.entry.folder : undefined;
  const names = [row?.cwd, told].flatMap((each) => (each ? makePathSlug(each.normalize('NFC')) : []));
  return [...new Set([dirname(path), ...names.map((name) => join(path, '../..', name))])];
}

export const listSessions = (root: string, onUnreadable: OnUnreadable): SessionFiles[] =>
  readFolder(root, onUnreadable).flatMap(({ name }) => listSessionsInFolder(join(root, name), onUnreadable));

export const listSessionFiles = (session: SessionFiles): TranscriptFile[] =>
  session.main ? [session.main, ...session.subagents] : session.subagents;

export const parseAgentId = (file: TranscriptFile): string => basename(file.path, EXTENSION).replace(/^agent-/, '');

/** A teammate's `agentType` is only its nickname. */
export function readAgentType(file: TranscriptFile): string | undefined {
  const { agentType, customAgentType, teamName } = readFields(`${file.path.slice(0, -EXTENSION.length)}.meta.json`);
  return asString(customAgentType) ?? (teamName ? TEAMMATE : asString(agentType));
}

/** Samples the start, middle and end of a file's first `sizeBytes`. It tells a file that grew from one that was rewritten. */
export function readFingerprint(path: string, sizeBytes: number): string {
  const length = Math.min(SAMPLE_BYTES, sizeBytes);
  const sample = Buffer.alloc(length * 3);
  const file = openSync(path, 'r');
  try {
    for (const [part, at] of [0, Math.floor((sizeBytes - length) / 2), sizeBytes - length].entries())
      readSync(file, sample, part * length, length, at);
  } finally {
    closeSync(file);
  }
  return hashText(sample.toString('latin1'));
}
