// What recall searches: notes on disk, or what was said in past sessions.

import { findRow, readRows } from '../claude/transcript/read-rows.js';
import type { FileText, Row } from '../claude/transcript/row.js';
import { listSessions, type TranscriptFile } from '../claude/transcript/session-files.js';
import { isProseFile } from '../memory/kinds.js';
import { MAX_MEMORY_BYTES } from '../memory/loaded-text.js';
import { namedFiles } from '../memory/named-files.js';
import { findFiles, scanTree } from '../memory/scan-tree.js';
import { findOwnerFolder } from '../memory/tree.js';
import type { Caller } from '../project/caller.js';
import { findProjectRoot } from '../project/project.js';
import { errorText, MemtollError } from '../system/errors.js';
import { resolveLinks, tryStat } from '../system/files.js';
import { UNKNOWN } from '../system/format-numbers.js';
import { type Locations, transcriptsFolder } from '../system/locations.js';
import { memoize } from '../system/memoize.js';
import { isInside } from '../system/paths.js';
import { type OnUnreadable, readOrReport } from '../system/read-folder.js';
import { readNamedText } from '../system/read-input.js';
import { findRepository } from '../system/repository.js';
import { formatIsoDay } from '../system/time.js';
import { type Passage, splitPassages } from './passages.js';

/** The prose files in these files and folders. */
export function listNotePaths(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const stats = tryStat(path);
    if (!stats)
      throw new MemtollError(`${path} does not exist. Put the question in quotes, and then name files or folders.`);
    if (stats.isDirectory()) return findFiles(['**/*.{md,mdx,txt,rst}'], path).sort();
    if (!isProseFile(path) || !isProseFile(resolveLinks(path)))
      throw new MemtollError(`${path} is no note. Name a .md, .mdx, .txt or .rst file, or a folder.`);
    return path;
  });
}

/** Auto memory, and the documents that memory names. A repository's own files can lead only into that repository. */
export function listDefaultNotes(where: Locations, folder: string): string[] {
  const root = findProjectRoot(folder, where.home);
  const files = scanTree(where, folder).files.filter(({ loads }) => loads !== 'never');
  const loaded = new Set(files.flatMap(({ path, loads }) => (loads === 'launch' ? resolveLinks(path) : [])));
  const pointed = files.flatMap(({ path, raw, scope }) =>
    [folder, findOwnerFolder(path)]
      .flatMap((cwd) => namedFiles(raw, { path, cwd, home: where.home }))
      .filter((named) => tryStat(named)?.isFile())
      .map(resolveLinks)
      .filter(
        (real) =>
          isProseFile(real) && !loaded.has(real) && (scope === 'user' || scope === 'auto' || isInside(real, root)),
      ),
  );
  const notes = files.filter(({ kind }) => kind === 'topic' || kind === 'index').map(({ path }) => path);
  return [...new Map([...pointed, ...notes].map((path) => [resolveLinks(path), path])).values()].sort();
}

/** The notes that can be read, and a warning for each that cannot. */
export function readNotes(paths: readonly string[]): { notes: FileText[]; warnings: string[] } {
  const warnings: string[] = [];
  const notes = [...new Set(paths)].flatMap((path) => {
    try {
      return { path, text: readNamedText(path, MAX_MEMORY_BYTES) };
    } catch (error) {
      warnings.push(`Skipped: ${errorText(error)}`);
      return [];
    }
  });
  return { notes, warnings };
}

export interface SaidPassage extends Passage {
  /** The whole message, and its line in the transcript, counted from 1. */
  said: { text: string; line: number; session: string; date: string; speaker: 'you' | 'Claude' };
}

/** Most bytes of a transcript are tool calls and results, which are passed over unparsed. */
const mayHoldSpeech = (row: Buffer): boolean =>
  !row.includes('"tool_use_id"') && (row.includes('"text"') || row.includes('"user"'));

function readSaid(session: string, { path, sizeBytes }: TranscriptFile, seenRows: Set<string>): SaidPassage[] {
  const passages: SaidPassage[] = [];
  let line = 0;
  const onRow = ({ entry, id, at, isSidechain }: Row): void => {
    const isSaid = (entry.type === 'prompt' && entry.isTyped) || entry.type === 'reply';
    // A fork starts with copies of its parent's rows.
    if (!isSaid || !entry.text || isSidechain || (id !== undefined && seenRows.has(id))) return;
    if (id !== undefined) seenRows.add(id);
    const date = at === undefined ? UNKNOWN : formatIsoDay(at);
    const said = { text: entry.text, line, session, date, speaker: entry.type === 'reply' ? 'Claude' : 'you' } as const;
    const own = splitPassages({ path, text: entry.text });
    for (const heading of new Set(own.map((passage) => passage.heading))) heading.titles.unshift(date);
    for (const passage of own) passages.push(Object.assign(passage, { said }));
  };
  readRows(path, 0, sizeBytes, { onRow, wants: (row) => ++line > 0 && mayHoldSpeech(row) });
  return passages;
}

/** Of the sessions that started in this repository or one of its worktrees. */
export function readSessionsSaid({ where, cwd }: Caller): { passages: SaidPassage[]; warnings: string[] } {
  const folder = resolveLinks(cwd);
  const root = findProjectRoot(folder, where.home);
  const mainRoot = root === findRepository(folder)?.root ? findRepository(folder)?.mainRoot : undefined;
  const isOwn = memoize(
    (start: string) =>
      isInside(start, root) ||
      (mainRoot !== undefined && (isInside(start, mainRoot) || findRepository(start)?.mainRoot === mainRoot)),
  );
  const warnings: string[] = [];
  const warn: OnUnreadable = (path, error) => warnings.push(`Skipped ${path}: ${errorText(error)}`);
  const seenRows = new Set<string>();
  const passages = listSessions(transcriptsFolder(where), warn)
    .flatMap(({ id, main }) => (main ? { id, main } : []))
    .sort((a, b) => a.main.createdAt - b.main.createdAt)
    .flatMap(({ id, main }) => {
      const read = (): SaidPassage[] => {
        const start = findRow(main.path, main.sizeBytes, (row) => row.cwd !== undefined)?.cwd;
        return start !== undefined && isOwn(start) ? readSaid(id, main, seenRows) : [];
      };
      return readOrReport(main.path, read, warn) ?? [];
    });
  return { passages, warnings };
}
