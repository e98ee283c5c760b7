// A memory line shows a sign of use when a reply holds three of its uncommon words that the user had not just typed.

import type { FileUse } from '../claude/shell-files.js';
import { filesInToolCall } from '../claude/tool-files.js';
import type { Turn, TurnCall } from '../claude/transcript/turns.js';
import type { SourceRules } from '../config/config.js';
import { extractWords } from '../markdown/words.js';
import { isInMemoryFolder, isInstructionsFile } from '../memory/kinds.js';
import { findMemoryTool } from '../memory/servers.js';

export const WORDS_FOR_A_SIGN = 3;
const EARLIER_QUESTIONS = 3;
/** A word is common when it is in more lines than both of these, and in more than two sections or notes. */
const COMMON_LINES = 5;
const COMMON_SHARE = 0.02;
const COMMON_GROUPS = 2;

export interface MemoryLine {
  words: readonly string[];
  /** Its section or note. */
  group: unknown;
}

export interface Sign<Line> {
  line: Line;
  words: string[];
}

export interface UseIndex<Line> {
  /** Whether it has enough uncommon words to ever show a sign. */
  canJudge(line: Line): boolean;
  /** Strongest first. */
  signsIn(reply: string, turns: readonly Turn[], at: number): Sign<Line>[];
}

export function createUseIndex<Line extends MemoryLine>(lines: readonly Line[]): UseIndex<Line> {
  const holders = new Map<string, Line[]>();
  for (const line of lines) {
    for (const word of line.words) {
      const found = holders.get(word);
      if (!found) holders.set(word, [line]);
      else if (found.at(-1) !== line) found.push(line);
    }
  }
  const limit = Math.max(COMMON_LINES, lines.length * COMMON_SHARE);
  for (const [word, found] of holders)
    if (found.length > limit && new Set(found.map((line) => line.group)).size > COMMON_GROUPS) holders.delete(word);

  return {
    canJudge: (line) => new Set(line.words.filter((word) => holders.has(word))).size >= WORDS_FOR_A_SIGN,
    signsIn(reply, turns, at) {
      const typed = new Set(
        turns.slice(Math.max(0, at - EARLIER_QUESTIONS), at + 1).flatMap((turn) => extractWords(turn.question)),
      );
      const said = new Set(extractWords(reply).filter((word) => !typed.has(word)));
      const counts = new Map<Line, number>();
      for (const word of said)
        for (const line of holders.get(word) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1);
      const signs: Sign<Line>[] = [];
      for (const [line, count] of counts)
        if (count >= WORDS_FOR_A_SIGN)
          signs.push({ line, words: [...new Set(line.words)].filter((word) => said.has(word) && holders.has(word)) });
      return signs.sort((a, b) => b.words.length - a.words.length);
    },
  };
}

export interface MemoryPlaces {
  home: string;
  rules: SourceRules;
  /** Files and folders that hold memory, beside those known by name. */
  paths: readonly string[];
}

export const listCallFiles = (call: TurnCall, home: string): FileUse | undefined =>
  filesInToolCall(call.name, call.input, { cwd: call.cwd, home });

/** A turn that writes memory repeats its words without using them. */
export const writesMemory = (turn: Turn, { home, rules, paths }: MemoryPlaces): boolean =>
  turn.calls.some(
    (call) =>
      findMemoryTool(call.name, rules)?.writes ||
      listCallFiles(call, home)?.writes.some((path) => isInstructionsFile(path) || isInMemoryFolder(path, paths)),
  );
