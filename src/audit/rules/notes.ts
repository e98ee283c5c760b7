// The health of auto memory, which grows by itself.

import { splitLines } from '../../markdown/blocks.js';
import { splitFrontMatter } from '../../markdown/front-matter.js';
import { INDEX_CHARACTER_LIMIT, INDEX_LINE_LIMIT } from '../../memory/loaded-text.js';
import { listNotes, type MemoryFile } from '../../memory/tree.js';
import { formatCount, formatEstimate, plural } from '../../system/format-numbers.js';
import { baseName, parentFolder } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import { bundleMany, locateAt, type Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';

const NEARLY_FULL = 0.9;
/** One read of more than this outweighs most projects' whole launch memory. */
const LARGE_TOKENS = 10_000;
const REPEATED_SHARE = 0.8;
/** Shorter notes are alike by chance. */
const MIN_REPEAT_CHARACTERS = 80;

const placeAll = (notes: readonly MemoryFile[]): ReturnType<typeof locateAt> => ({
  ...locateAt(notes.map(({ path }) => ({ path, line: 1 }))),
  lines: null,
});

/** The lines that say something, without the marks that only lay them out. */
const listStatements = ({ raw }: MemoryFile): string[] =>
  splitLines(splitFrontMatter(raw).body)
    .filter((line) => !line.startsWith('#'))
    .map((line) =>
      line
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim(),
    )
    .filter(Boolean);

export const indexFull: AuditRule = {
  name: 'index-full',
  group: 'fix',
  find: ({ loaded }) =>
    loaded.flatMap(({ kind, cutLines, text, path }): Problem[] => {
      const lines = splitLines(text).length;
      const isByLines = lines / INDEX_LINE_LIMIT >= text.length / INDEX_CHARACTER_LIMIT;
      const [used, limit] = isByLines ? [lines, INDEX_LINE_LIMIT] : [text.length, INDEX_CHARACTER_LIMIT];
      if (kind !== 'index' || cutLines || used < limit * NEARLY_FULL) return [];
      const fix = isByLines
        ? 'Merge notes, or delete the lines of those that are done with.'
        : '"memtoll trim" shortens its long lines.';
      const title = `The index is at ${formatCount(used)} of ${formatCount(limit)} ${isByLines ? 'lines' : 'characters'}`;
      return [
        { ...locateAt([{ path, line: 1 }]), title, evidence: `What Claude adds past that limit never loads. ${fix}` },
      ];
    }),
};

export const emptyNote: AuditRule = {
  name: 'empty-note',
  group: 'fix',
  find: (context) =>
    bundleMany(
      listNotes(context.tree).filter(
        (note) => !/[\p{L}\p{N}]/u.test(note.raw.replace(/^(?:name|type|metadata):.*/gm, '')),
      ),
    ).map((notes) => ({
      ...placeAll(notes),
      title: notes.length > 1 ? `${notes.length} notes are empty` : 'This note is empty',
      evidence: 'Claude spends a request on it and learns nothing. Delete it, and its line in the index.',
    })),
};

export const largeNote: AuditRule = {
  name: 'large-note',
  group: 'fix',
  find: (context) =>
    bundleMany(listNotes(context.tree).filter(({ size }) => tokensIn(size, context.model) > LARGE_TOKENS)).map(
      (notes) => ({
        ...placeAll(notes),
        title: `${notes.length > 1 ? `${notes.length} notes are` : 'This note is'} too large to read whole`,
        evidence: `One read adds up to ${formatEstimate(Math.max(...notes.map(({ size }) => tokensIn(size, context.model))))} tokens to every later request. Put what is current at its top and split off the rest, or say in the index to search it with grep or "memtoll recall".`,
      }),
    ),
};

export const repeatedNote: AuditRule = {
  name: 'repeated-note',
  group: 'fix',
  find(context) {
    const notes = listNotes(context.tree)
      .map((note) => ({ note, lines: [...new Set(listStatements(note))] }))
      .sort((a, b) => b.note.raw.length - a.note.raw.length);
    // The longest note with a line is taken as its home.
    const homes = new Map<string, MemoryFile>();
    return notes.flatMap(({ note, lines }): Problem[] => {
      const keyOf = (line: string): string => `${parentFolder(note.path)} ${line}`;
      const byHome = [...groupBy(lines, (line) => homes.get(keyOf(line)))];
      for (const line of lines) if (!homes.has(keyOf(line))) homes.set(keyOf(line), note);
      const needed = Math.max(MIN_REPEAT_CHARACTERS, lines.join('').length * REPEATED_SHARE);
      const [home, shared = []] = byHome.find(([other, own]) => other && own.join('').length >= needed) ?? [];
      if (!home) return [];
      const evidence = `${shared.length} of its ${plural(lines.length, 'line')} of text stand there too. Merge the two, so that they cannot disagree later.`;
      return [{ ...placeAll([note]), title: `This note repeats ${baseName(home.path)}`, evidence }];
    });
  },
};
