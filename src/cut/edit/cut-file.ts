// Carries out edits on one file's text, and measures what they save. It reads the disk and changes nothing.
import { basename } from 'node:path';
import { splitLines, textIn } from '../../markdown/blocks.js';
import { stripComments } from '../../markdown/comments.js';
import { asLoaded, sizeAsLoaded } from '../../memory/loaded-text.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { tokensIn } from '../../tokens/size.js';
import { pointerTo } from '../pointer.js';
import type { Passage } from '../select.js';
import { spellDestination } from './destination.js';
import type { CutContext, Edit, FileCut, ImportEdit, Outcome } from './edit.js';
import { findMentions, replaceImport } from './imports.js';
import { fillPointer, placeText } from './place-text.js';
import { createLinkSpeller } from './relink.js';
import { rewrite } from './rewrite.js';
import { encodeText } from './round-trip.js';
import type { OpenFile } from './source.js';

/** Lets the caller say which of its edits a refusal is about. */
export type EditGuard = <Result>(edit: Edit, work: () => Result) => Result;

/** Returns the file's lines with each of these imports replaced, and what each edit came to. */
function pointToImports(
  context: CutContext,
  file: OpenFile,
  edits: readonly ImportEdit[],
  guard: EditGuard,
): { lines: string[]; outcomes: Map<Edit, Outcome> } {
  const { source, managed } = file;
  const { where, model } = context;
  const lines = splitLines(file.text);
  const mentions = edits.length > 0 ? findMentions(file, where.home) : undefined;
  const pointTo = ({ target, when, pointer: wording }: ImportEdit): Outcome => {
    const path = spellDestination(source, target, where.home);
    const own = mentions?.get(resolveLinks(target));
    if (!own) throw new MemtollError(`${source.path} has no import of ${target}. Name a file that it imports.`);
    if (own.some(({ at }) => managed.some(({ start, end }) => start <= at && at < end)))
      throw new MemtollError(`The import of ${path} lies in generated text, which is never cut. Leave it.`);
    const title = basename(target).replace(/\.\w+$/, '');
    const pointer = wording ? fillPointer(wording, path) : pointerTo({ title, path, rung: 'read', when });
    let savedTokens = 0;
    for (const { at, spelling } of own) {
      const [before, after] = [lines[at] as string, replaceImport(lines[at] as string, spelling, path, pointer)];
      savedTokens += tokensOfText(before, model) - tokensOfText(after, model);
      lines[at] = after;
    }
    return { pointer, savedTokens };
  };
  return { lines, outcomes: new Map(edits.map((edit) => [edit, guard(edit, () => pointTo(edit))])) };
}

function requireApart(passages: readonly Passage[]): void {
  for (const [at, passage] of passages.entries()) {
    const previous = passages[at - 1];
    if (previous && passage.start < previous.end)
      throw new MemtollError(
        `"${passage.parts[0]?.title}" would move twice, since it overlaps "${previous.parts[0]?.title}". A section takes its subsections along; name only one of them.`,
      );
  }
}

export function cutFile(
  context: CutContext,
  file: OpenFile,
  edits: readonly Edit[],
  guard: EditGuard = (_, work) => work(),
): FileCut {
  const { source, outline, encoding } = file;
  const countTokens = (text: string): number =>
    tokensOfText(text.includes('<!--') ? stripComments(text) : text, context.model);
  const { lines, outcomes } = pointToImports(
    context,
    file,
    edits.filter((edit) => edit.to === 'pointer'),
    guard,
  );
  const placed = edits
    .filter((edit) => edit.to !== 'pointer')
    .map((edit) => ({ edit, ...guard(edit, () => placeText(context, file, edit)) }));
  const passages = placed.flatMap((each) => each.passages).sort((a, b) => a.start - b.start);
  requireApart(passages);
  const rewritten = rewrite({ ...outline, lines }, passages, createLinkSpeller(source.path));

  const lineEnd = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const created: FileCut['created'] = [];
  for (const { edit, destination, frontMatter = '', listing = '', passages: own } of placed) {
    const texts = own.map((passage) => ({
      original: textIn(lines, passage),
      replacement: '',
      moved: '',
      ...rewritten.passages.get(passage),
    }));
    const savedTokens = sum(texts.map(({ original, replacement }) => countTokens(original) - countTokens(replacement)));
    outcomes.set(edit, { destination, pointer: own[0]?.pointer, savedTokens: savedTokens - countTokens(listing) });
    // The client finds a skill's front matter only at the very start of its file.
    const mark = file.text.startsWith('\uFEFF') && edit.to !== 'skill' ? '\uFEFF' : '';
    const text = mark + frontMatter.replaceAll('\n', lineEnd) + texts.map(({ moved }) => moved).join(lineEnd);
    if (destination)
      created.push({
        path: destination,
        bytes: encodeText(text, edit.to === 'skill' && encoding !== 'latin1' ? 'utf8' : encoding),
      });
  }

  const before = asLoaded(file.text, source.isIndex, stripComments);
  const after = asLoaded(rewritten.source, source.isIndex, stripComments);
  return {
    source,
    before: file.bytes,
    after: encodeText(rewritten.source, encoding),
    created,
    outcomes,
    savedTokens: tokensIn(sizeAsLoaded(before), context.model) - tokensIn(sizeAsLoaded(after), context.model),
    listingTokens: sum(placed.map(({ listing = '' }) => countTokens(listing))),
    keptRules: sum(placed.map(({ ruleCount }) => ruleCount)),
    keptLines: passages.flatMap(({ kept }) => kept.map((at) => (lines[at] ?? '').trimEnd())),
    cutLines: after.cutLines,
  };
}
