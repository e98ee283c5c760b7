// Finds which line of the notes each past question turned out to need.

import type { Conversation, Turn, TurnCall } from '../claude/transcript/turns.js';
import { extractWords } from '../markdown/words.js';
import type { MemoryPlaces } from '../project/signs-of-use.js';
import { createUseIndex, listCallFiles, WORDS_FOR_A_SIGN, writesMemory } from '../project/signs-of-use.js';
import { asString } from '../system/json.js';
import { isInside, pathKey } from '../system/paths.js';
import { sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';
import type { Note, NoteLine } from './notes.js';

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
  /\bmemtoll recall\b/.test(asString(call.input.command) ?? '') ||
  listCallFiles(call, home)?.reads.some((path) => isNote(path, folder)) === true;

/** Only the results of calls to the notes are kept. */
const listReadLines = ({ calls }: Turn): string[] => calls.flatMap(({ result = '' }) => listPlainLines(result));

/** A line counts only if Claude read it in that very turn. */
export function findPairs(
  notes: readonly Note[],
  conversations: readonly Conversation[],
  search: PairSearch,
): { pairs: Pair[]; rewritten: number; questions: number } {
  const current = notes.flatMap(({ lines }) => lines);
  const gone = new Set(conversations.flatMap(({ turns }) => turns.flatMap(listReadLines)));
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
      const read = new Set(listReadLines(turn).filter(Boolean));
      // The same words of a reply are evidence for one line only.
      const claimed = new Set<string>();
      for (const { line, words } of read.size > 0 ? index.signsIn(turn.reply, conversation.turns, at) : []) {
        if (!read.has(line.text) || words.filter((word) => !claimed.has(word)).length < WORDS_FOR_A_SIGN) continue;
        for (const word of words) claimed.add(word);
        if (line.group)
          found.pairs.push({ question: turn.question, line, spent: measureSpent(turn, conversation, search.model) });
        else found.rewritten++;
      }
    }
  }
  return found;
}

/** Without the line numbers and file names that Read and grep put first. */
const listPlainLines = (text: string): string[] =>
  text
    .replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '')
    .split('\n')
    .map((line) => line.replace(/^\s*\d+[\t→]|^(?:\S+\.(?:md|txt)[:-])?(?:\d+[:-](?!\d))?/, '').trim());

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
