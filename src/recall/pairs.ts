// Finds which line of the notes each past question turned out to need.

import type { Conversation, Turn, TurnCall } from '../claude/transcript/turns.js';
import { extractWords } from '../markdown/words.js';
import type { MemoryPlaces } from '../project/signs-of-use.js';
import { createUseIndex, listCallFiles, WORDS_FOR_A_SIGN, writesMemory } from '../project/signs-of-use.js';
import { asFields, asList, asString } from '../system/json.js';
import { isInside, pathKey } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';
import type { Note, NoteLine } from './notes.js';
import { listPassages } from './notes.js';

/** What the agent really spent in one turn. */
export interface Spent {
  calls: number;
  noteReads: number;
  readTokens: number;
  carriedTokens: number;
}

export interface Pair {
  question: string;
  line: NoteLine;
  spent: Spent;
}

export interface PairSearch extends MemoryPlaces {
  folder: string;
  model: string;
}

/** An auto-memory folder is known by its name too, since the config folder may have moved since the session. */
function isNote(path: string, folder: string): boolean {
  const ending = /\/projects\/[^/]+\/memory$/.exec(pathKey(folder))?.[0];
  return isInside(path, folder) || (ending !== undefined && `${pathKey(path)}/`.includes(`${ending}/`));
}

export const readsNotes = (call: TurnCall, { folder, home }: PairSearch): boolean =>
  listCallFiles(call, home)?.reads.some((path) => isNote(path, folder)) === true;

/** Without the line numbers and file names that Read and grep put first. */
const listPlainLines = (text: string): string[] =>
  text
    .replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '')
    .split('\n')
    .map((line) => line.replace(/^\s*\d+[\t→]|^(?:\S+\.(?:md|txt)[:-])?(?:\d+[:-](?!\d))?/, '').trim());

/** For each line that the transcripts show in the notes: when Claude wrote it, or 0 if it was there first. */
function dateSeenLines(turns: readonly Turn[], search: PairSearch): Map<string, number> {
  const since = new Map<string, number>();
  const note = (text: unknown, at: number): void => {
    for (const line of listPlainLines(asString(text) ?? '')) if (!since.has(line)) since.set(line, at);
  };
  for (const { at, calls } of turns.toSorted((a, b) => a.at - b.at)) {
    for (const call of calls) {
      note(call.result, 0);
      if (!listCallFiles(call, search.home)?.writes.some((path) => isNote(path, search.folder))) continue;
      for (const edit of [call.input, ...asList(call.input.edits).map(asFields)]) {
        note(edit.old_string, 0);
        note(edit.new_string ?? edit.content, at);
      }
    }
  }
  return since;
}

function measureSpent(turn: Turn, { contextEnds }: Conversation, model: string): Spent {
  const reads = turn.calls.flatMap(({ result, request }) =>
    result === undefined
      ? []
      : [
          {
            tokens: tokensOfText(result, model),
            requests: (contextEnds.find((end) => end > request) ?? 0) - request - 1,
          },
        ],
  );
  return {
    calls: turn.calls.length,
    noteReads: reads.length,
    readTokens: sum(reads.map(({ tokens }) => tokens)),
    carriedTokens: sum(reads.map(({ tokens, requests }) => tokens * requests)),
  };
}

export function findPairs(
  notes: readonly Note[],
  conversations: readonly Conversation[],
  search: PairSearch,
): { pairs: Pair[]; rewritten: number; questions: number } {
  const current = notes.flatMap(listPassages).flatMap((passage) => passage.lines);
  const since = dateSeenLines(
    conversations.flatMap(({ turns }) => turns),
    search,
  );
  const gone = new Set(since.keys());
  for (const { text } of current) gone.delete(text);
  const former = [...gone]
    .filter((text) => !/^(?:#|(?:name|description|type):)/.test(text))
    .map((text) => ({ text, words: extractWords(text), group: undefined }));
  const index = createUseIndex<NoteLine | (typeof former)[number]>([...current, ...former]);

  const found = { pairs: [] as Pair[], rewritten: 0, questions: 0 };
  const seenTurns = new Set<string>();
  for (const conversation of conversations) {
    for (const [at, turn] of conversation.turns.entries()) {
      if (seenTurns.has(turn.id) || writesMemory(turn, search)) continue;
      seenTurns.add(turn.id);
      found.questions++;
      // The same words of a reply are evidence for one line only.
      const claimed = new Set<string>();
      for (const { line, words } of index.signsIn(turn.reply, conversation.turns, at)) {
        const isLater = (since.get(line.text) ?? 0) > turn.at;
        if (isLater || words.filter((word) => !claimed.has(word)).length < WORDS_FOR_A_SIGN) continue;
        for (const word of words) claimed.add(word);
        if (line.group)
          found.pairs.push({ question: turn.question, line, spent: measureSpent(turn, conversation, search.model) });
        else found.rewritten++;
      }
    }
  }
  return found;
}
