// Carries out the moves of one file on its text, and measures what they save. It reads the disk and changes nothing.

import { basename } from 'node:path';
import { splitLines, textIn } from '../../markdown/blocks.js';
import { stripComments } from '../../markdown/comments.js';
import type { CutIndex } from '../../memory/loaded-text.js';
import { asLoaded, sizeAsLoaded } from '../../memory/loaded-text.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { tokensIn } from '../../tokens/size.js';
import type { FileChange, FileCut, Move } from '../cut.js';
import { inMove, RefusedMove } from '../cut.js';
import type { EditableProject } from '../editable-project.js';
import { resolveSpelling } from '../editable-project.js';
import type { ImportMove } from '../plan/schema.js';
import { isTextMove } from '../plan/schema.js';
import { pointerTo } from '../pointer.js';
import type { Passage } from '../select.js';
import type { FreePaths } from './destination.js';
import { spellDestination } from './destination.js';
import { findMentions, replaceImport } from './imports.js';
import { fillPointer, placeText } from './place-text.js';
import { createLinkSpeller } from './relink.js';
import { rewrite } from './rewrite.js';
import type { OpenFile } from './source.js';
import { markStrayBytes, restoreStrayBytes } from './stray-bytes.js';

/** Replaces an import in `lines`. */
function pointToImport(
  project: EditableProject,
  file: OpenFile,
  lines: string[],
  move: Move,
  planned: ImportMove,
): void {
  const { source, managed } = file;
  const { where, model } = project;
  const target = resolveSpelling(project, planned.import);
  const path = spellDestination(source, target, where.home);
  const mentions = findMentions(file, where.home).get(resolveLinks(target));
  if (!mentions) throw new MemtollError(`${source.path} has no import of ${target}. Name a file that it imports.`);
  if (mentions.some(({ at }) => managed.some(({ start, end }) => start <= at && at < end)))
    throw new MemtollError(`The import of ${path} lies in generated text, which is never cut. Leave it.`);
  const title = basename(target).replace(/\.\w+$/, '');
  move.pointer = planned.pointer
    ? fillPointer(planned.pointer, path)
    : pointerTo({ title, path, rung: 'read', when: planned.when });
  for (const { at, spelling } of mentions) {
    const before = lines[at] as string;
    lines[at] = replaceImport(before, spelling, path, move.pointer);
    move.savedTokens += tokensOfText(before, model) - tokensOfText(lines[at], model);
  }
}

function requireApart(placed: readonly { move: Move; passages: Passage[] }[]): Passage[] {
  const all = placed.flatMap(({ move, passages }) => passages.map((passage) => ({ move, passage })));
  for (const [at, { move, passage }] of all.sort((a, b) => a.passage.start - b.passage.start).entries()) {
    const previous = all[at - 1]?.passage;
    if (previous && passage.start < previous.end)
      throw new RefusedMove(
        move.index,
        `"${passage.parts[0]?.title}" would move twice, since it overlaps "${previous.parts[0]?.title}". A section takes its subsections along; name only one of them.`,
      );
  }
  return all.map(({ passage }) => passage);
}

/** Fills in each move's destination, pointer and saving. */
export function cutFile(project: EditableProject, paths: FreePaths, file: OpenFile, moves: readonly Move[]): FileCut {
  const { source, outline } = file;
  const countTokens = (text: string): number =>
    tokensOfText(text.includes('<!--') ? stripComments(text) : text, project.model);
  const lines = splitLines(markStrayBytes(file.bytes));
  const placed = moves.flatMap((move) =>
    inMove(move, () => {
      const { planned, parts } = move;
      if (planned.to === 'pointer') pointToImport(project, file, lines, move, planned);
      return isTextMove(planned) ? [{ move, ...placeText(project, paths, file, planned, parts) }] : [];
    }),
  );
  const passages = requireApart(placed);
  const rewritten = rewrite({ ...outline, lines }, passages, createLinkSpeller(source.path));

  const lineEnd = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const created: FileChange[] = [];
  for (const { move, destination, frontMatter = '', listing = '', passages: own } of placed) {
    const texts = own.map((passage) => ({
      original: textIn(lines, passage),
      replacement: '',
      moved: '',
      ...rewritten.passages.get(passage),
    }));
    const savedTokens = sum(texts.map(({ original, replacement }) => countTokens(original) - countTokens(replacement)));
    Object.assign(move, { destination, pointer: own[0]?.pointer, savedTokens: savedTokens - countTokens(listing) });
    // The client finds a skill's front matter only at the very start of its file.
    const mark = file.text.startsWith('\uFEFF') && move.planned.to !== 'skill' ? '\uFEFF' : '';
    const text = mark + frontMatter.replaceAll('\n', lineEnd) + texts.map(({ moved }) => moved).join(lineEnd);
    // A new file is as private as the file that its text came from.
    if (destination)
      created.push({
        path: destination,
        before: undefined,
        after: restoreStrayBytes(text),
        mode: tryStat(source.path)?.mode,
      });
  }

  const after = restoreStrayBytes(rewritten.source);
  const [was, is] = [file.text, after.toString()].map((text) => asLoaded(text, source.isIndex, stripComments)) as [
    CutIndex,
    CutIndex,
  ];
  return {
    file,
    after,
    created,
    savedTokens: tokensIn(sizeAsLoaded(was), project.model) - tokensIn(sizeAsLoaded(is), project.model),
    listingTokens: sum(placed.map(({ listing = '' }) => countTokens(listing))),
    keptRules: sum(placed.map(({ ruleCount }) => ruleCount)),
    keptLines: passages.flatMap(({ kept }) => kept.map((at) => (outline.lines[at] ?? '').trimEnd())),
    cutLines: is.cutLines,
  };
}
