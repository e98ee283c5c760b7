// Carries out the moves of one file on its text, and measures what they save. It reads the disk and changes nothing.

import { basename } from 'node:path';
import { splitLines, textIn } from '../../markdown/blocks.js';
import { stripComments } from '../../markdown/comments.js';
import { importsIn } from '../../markdown/imports.js';
import { isProseFile } from '../../memory/kinds.js';
import { asLoaded, type CutIndex, sizeAsLoaded } from '../../memory/loaded-text.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { tokensIn } from '../../tokens/size.js';
import { type FileCut, inMove, type Move, type MovedText, RefusedMove } from '../cut.js';
import { type EditableProject, resolveSpelling } from '../editable-project.js';
import { type ImportMove, isTextMove } from '../plan/schema.js';
import { pointerTo, simplifyTitle } from '../pointer.js';
import type { Part, Passage } from '../select.js';
import { type FreePaths, spellDestination } from './destination.js';
import { findMentions, replaceImport } from './imports.js';
import { findKeptLines, type Keep } from './keep.js';
import { fillPointer, type PlacedText, placeText } from './place-text.js';
import { createLinkSpeller, createRelinker } from './relink.js';
import { reword } from './reword.js';
import { assemble, rewrite } from './rewrite.js';
import { allowReading } from './settings.js';
import type { OpenFile, Source } from './source.js';
import { markStrayBytes, restoreStrayBytes } from './stray-bytes.js';

/** The rules of an imported file, as they read inside the file that imported it. Headings become labels. */
function copyRules({ sources, open }: EditableProject, importer: Source, target: string, keep: Keep): string[] {
  const path = [target, resolveLinks(target)].find((each) => sources.has(each));
  if (!path || !isProseFile(path)) return [];
  const { outline } = open(path);
  const { lines: kept } = findKeptLines(outline, { start: 0, end: outline.lines.length }, keep);
  const titles = new Map(outline.sections.map(({ start, title }) => [start, `**${simplifyTitle(title)}**\n`]));
  const relinker = createRelinker(outline, [], createLinkSpeller(path));
  const spell = (at: number): string => titles.get(at) ?? `${relinker.forDestination(at, importer.path).trimEnd()}\n`;
  const copies = assemble(kept, outline.blocks, spell, '\n');
  return splitLines(importsIn(copies).reduce((text, { spelling }) => text.replaceAll(`@${spelling}`, '`$&`'), copies));
}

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
  move.settings.push(...allowReading(project, source, target));
  const change = (at: number, text: string): void => {
    move.savedTokens += tokensOfText(lines[at] as string, model) - tokensOfText(text, model);
    lines[at] = text;
  };
  for (const { at, spelling } of mentions) change(at, replaceImport(lines[at] as string, spelling, path, move.pointer));
  const copies = copyRules(project, source, target, planned.keep ?? 'bans');
  const last = (file.outline.blocks.find(({ end }) => end > (mentions[0]?.at ?? 0))?.end ?? lines.length) - 1;
  const added = `\n\n${copies.join('')}${lines[last + 1]?.trim() ? '\n' : ''}`;
  const lineEnd = file.text.includes('\r\n') ? '\r\n' : '\n';
  if (copies.length > 0) change(last, (lines[last] as string).trimEnd() + added.replaceAll('\n', lineEnd));
}

/** Fills in each move's destination, pointer and saving. */
export function cutFile(project: EditableProject, paths: FreePaths, file: OpenFile, moves: readonly Move[]): FileCut {
  const { source, outline } = file;
  const countTokens = (text: string): number =>
    tokensOfText(text.includes('<!--') ? stripComments(text) : text, project.model);
  const lines = splitLines(markStrayBytes(file.bytes));
  const placed = moves.flatMap((move) =>
    inMove(move, (): (PlacedText & { move: Move })[] => {
      const { planned, parts } = move;
      if (planned.to === 'pointer') pointToImport(project, file, lines, move, planned);
      if (planned.to === 'rewrite')
        return [{ move, passages: [reword(project, file, parts[0] as Part, planned)], ruleCount: 0 }];
      return isTextMove(planned) ? [{ move, ...placeText(project, paths, file, planned, parts) }] : [];
    }),
  );
  const passages = requireApart(placed);
  // Moves to one file, for one moment, need only the first pointer.
  for (const [, ...repeats] of groupBy(
    passages,
    (each) => `${each.destination} ${each.moment ?? each.pointer}`,
  ).values())
    for (const passage of repeats) passage.pointer = undefined;
  const rewritten = rewrite({ ...outline, lines }, passages, createLinkSpeller(source.path));
  const lineEnd = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const moved: MovedText[] = [];
  for (const { move, destination, frontMatter = '', listing = '', passages: own } of placed) {
    const texts = own.map((passage) => ({
      original: textIn(lines, passage),
      replacement: '',
      moved: '',
      ...rewritten.passages.get(passage),
    }));
    const savedTokens = sum(texts.map(({ original, replacement }) => countTokens(original) - countTokens(replacement)));
    Object.assign(move, { destination, pointer: own[0]?.pointer, savedTokens: savedTokens - countTokens(listing) });
    if (!destination) continue;
    moved.push({ move, destination, frontMatter, text: texts.map((each) => each.moved).join(lineEnd) });
    if (move.planned.to === 'doc') move.settings.push(...allowReading(project, source, destination));
  }
  const after = restoreStrayBytes(rewritten.source);
  const [was, is] = [file.text, after.toString()].map((text) => asLoaded(text, source.isIndex, stripComments)) as [
    CutIndex,
    CutIndex,
  ];
  return {
    file,
    after,
    moved,
    savedTokens: tokensIn(sizeAsLoaded(was), project.model) - tokensIn(sizeAsLoaded(is), project.model),
    listingTokens: sum(placed.map(({ listing = '' }) => countTokens(listing))),
    keptRules: sum(placed.map(({ ruleCount }) => ruleCount)),
    keptLines: passages.flatMap(({ kept }) => kept.map((at) => (outline.lines[at] ?? '').trimEnd())),
    cutLines: is.cutLines,
  };
}

function requireApart(placed: readonly { move: Move; passages: Passage[] }[]): Passage[] {
  const all = placed.flatMap(({ move, passages }) => passages.map((passage) => ({ move, passage })));
  for (const [at, { move, passage }] of all.sort((a, b) => a.passage.start - b.passage.start).entries()) {
    const previous = all[at - 1]?.passage;
    if (previous && passage.start < previous.end)
      throw new RefusedMove(
        move.index,
        `"${passage.parts[0]?.title}" would move twice, since it overlaps "${previous.parts[0]?.title}" at line ${passage.start + 1}. A section takes its subsections along; name only one of them.`,
      );
  }
  return all.map(({ passage }) => passage);
}
