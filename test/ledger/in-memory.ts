// Folds made-up transcripts without touching a disk.
import { TranscriptWriter } from '../../scripts/sample/transcript-writer.js';
import { parseRow } from '../../src/claude/transcript/parse-row.js';
import { unpackRecord } from '../../src/ledger/listings.js';
import { recordSession } from '../../src/ledger/record-session.js';
import { NOON } from '../support/sessions.js';

export const APP = '/w/app';
export const MEMORY = '/h/.claude/projects/-w-app/memory';
export const MODEL = 'claude-opus-4-8';
export const makeNotes = (topic, lines = 20) =>
  Array.from({ length: lines }, (_, n) => `- Note ${n} about ${topic} and its upkeep.`).join('\n');

export const startWriter = (more = {}) =>
  new TranscriptWriter({ sessionId: 'one', cwd: APP, at: NOON, model: MODEL, ...more });
/** A session whose CLAUDE.md names docs/deploy.md. */
export const startSession = (more = {}) =>
  startWriter(more)
    .prompt('Go.')
    .launch([{ path: `${APP}/CLAUDE.md`, text: `See docs/deploy.md.\n${makeNotes('rules', 100)}` }]);
export const addMetaRow = (session, content, more = {}) =>
  session.row({ type: 'user', message: { role: 'user', content } }, { isMeta: true, ...more });

/** Each row's offset is its number. */
export function openRows({ rows }, { files = {}, siblingTotals = [] } = {}) {
  const parsed = rows.map((row) => parseRow(JSON.stringify(row)));
  return {
    modifiedAt: NOON,
    readRows(from, { onRow }, last = parsed.length - 1) {
      for (let offset = from; offset <= last; offset++) onRow(parsed[offset], offset);
      return { offset: last + 1, skippedLines: 0, wasStopped: false };
    },
    createRowFinder: () => () => undefined,
    listSiblingTotals: () => siblingTotals,
    disk: {
      readText: (path) => files[path],
      listFiles: (folder) =>
        Object.keys(files).flatMap((path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : [])),
    },
  };
}

export function recordRows(main, { subagents = [], events = [], ...around } = {}) {
  const opened = subagents.map(([agentType, writer]) => ({
    ...openRows(writer, around),
    agentId: writer.options.agentId,
    agentType,
  }));
  return unpackRecord(
    recordSession(
      { id: 'one', folder: 'app', createdAt: NOON, main: openRows(main, around), subagents: opened },
      events,
      {
        home: '/h',
        rulesFor: () => ({ pointedGlobs: [], memoryServers: [] }),
        launchOnDisk: () => undefined,
      },
    ),
  );
}

export const findLoads = (thread, ending) => thread.loads.filter(({ name }) => name.endsWith(ending));
/** For each load, how each request billed it: `-wr` is absent, written, read. */
export const listBillings = (thread, ending) =>
  findLoads(thread, ending).map(({ runs }) =>
    thread.requests
      .map((_, index) => runs.find(([first, length]) => index >= first && index < first + length)?.[2][0] ?? '-')
      .join(''),
  );
